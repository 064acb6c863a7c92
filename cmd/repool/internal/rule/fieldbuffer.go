package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// fieldBuffer rewrites a bytes.Buffer that is a field. Its memory goes back where the program
// empties it already, or in the one method that reads it, if a flag lets that run only once.
//
//	func (w *Writer) Close() error {         func (w *Writer) Close() error {
//	    if w.closed { return nil }               if w.closed { return nil }
//	    w.closed = true                 →        w.closed = true
//	                                             defer w.body.Reset()
func fieldBuffer(s *Site) *Candidate {
	call, ok := source.Is[*ast.CallExpr](s.value())
	if !ok {
		return nil
	}
	for n := range s.value().Inside() {
		field, ok := n.Object().(*types.Var)
		if !ok || !field.IsField() || field.Type().String() != "bytes.Buffer" || n.Node().Pos() > call.Lparen && !becomesStream(n.Parent()) {
			continue
		}
		return &Candidate{Cure: "poolio.Buffer", Saves: 0.5, Pools: true,
			Advice: fmt.Sprintf("The bytes.Buffer in the field %s allocates again each time it grows. A poolio.Buffer takes its memory from a pool.", field.Name()),
			ByHand: "Make it a poolio.Buffer, and call Reset where its last user is done. If you forget, its memory is only garbage.",
			Fix:    func() (source.Change, error) { return s.poolField(field) }}
	}
	return nil
}

func (s *Site) poolField(field *types.Var) (c source.Change, err error) {
	file := source.FileAt(s.Files, field.Pos())
	declared, _, _ := source.Enclosing[*ast.Field](file.NodeAt(field.Pos()))
	spelled, ok := declared.Type.(*ast.SelectorExpr)
	uses := s.usesInPackage(field)
	e := editor{s.Build, file.EditIn(&c)}
	if !ok || field.Exported() || len(declared.Names) != 1 || otherBuildWith(file, regexp.MustCompile(`\.`+field.Name()+`\b`)) != "" {
		return c, errors.New("it is not an unexported field with a line of its own, that only this build uses")
	}
	memory, copied := s.Lifetime.Field(field, contract.Buffer)
	if copied != nil {
		return c, fmt.Errorf("it %s (%s)", copied.Why, s.Where(copied.Pos))
	}
	isHolder := func(t types.Type) bool {
		of, ok := t.Underlying().(*types.Struct)
		return ok && slices.ContainsFunc(slices.Collect(of.Fields()), func(f *types.Var) bool { return f.Pos() == field.Pos() })
	}
	reflected := lifetime.Fate{Escape: s.Lifetime.Reflected(func(t types.Type) bool { return lifetime.Holds(t, isHolder) })}
	if err := cmp.Or(s.escapes("it", memory), e.checkMentions(uses), e.checkTypeTests(field.Type(), memory), e.checkMethods(memory), e.checkStreams(memory),
		s.escapes("its struct", reflected), s.checkFieldBytes(uses, memory)); err != nil {
		return c, err
	}
	e.Replace(spelled.X.Pos(), spelled.Sel.Pos(), e.Import(spelled.Pos(), poolio))
	if slices.ContainsFunc(memory.Uses, func(u lifetime.Use) bool { return u.Method == "Reset" || u.Method == "WriteTo" }) {
		return c, nil
	}
	return c, s.resetAfterLastRead(&c, uses, memory)
}

// usesInPackage returns the selectors of a field, and its names in literals.
func (b *Build) usesInPackage(field *types.Var) (uses []source.Node) {
	for _, f := range b.Files {
		if f.Pkg.PkgPath != field.Pkg().Path() {
			continue
		}
		for n := range f.Root().Inside() {
			if id, ok := source.Is[*ast.Ident](n); ok && n.Info().Uses[id] != nil && n.Object().Pos() == field.Pos() {
				if n.ParentEdgeKind() == edge.SelectorExpr_Sel {
					n = n.Parent()
				}
				uses = append(uses, n)
			}
		}
	}
	return uses
}

// checkFieldBytes refuses a result of Bytes that could be told from a copy. Methods run in any
// order, so it must only be read, and if the Buffer is ever emptied, be dead when its call returns.
func (s *Site) checkFieldBytes(uses []source.Node, memory lifetime.Fate) error {
	onlyGrows := !slices.ContainsFunc(memory.Uses, func(u lifetime.Use) bool {
		return !slices.Contains(appending, u.Method) && u.Method != "Bytes" && u.Method != "String"
	})
	for _, u := range memory.Uses {
		if u.Method != "Bytes" {
			continue
		}
		at := slices.IndexFunc(uses, func(use source.Node) bool {
			call, ok := source.Is[*ast.CallExpr](use.Parent().Parent())
			return ok && call.Lparen == u.Pos
		})
		if at < 0 {
			return fmt.Errorf("its Bytes is called through an interface (%s)", s.Where(u.Pos))
		}
		call := uses[at].Parent().Parent().Node()
		fate := s.Lifetime.InCall(call)
		if fate.Escape != nil && onlyGrows {
			fate = s.Lifetime.ForEver(call, nil)
		}
		if pos := cmp.Or(fate.Written, fate.Compared); pos.IsValid() || !onlyGrows && fate.NilTested.IsValid() {
			return fmt.Errorf("the result of Bytes could be told from a copy (%s)", s.Where(cmp.Or(pos, fate.NilTested)))
		}
		if err := s.checkCapacity("the result of Bytes", fate); err != nil {
			return err
		}
	}
	return nil
}

// resetAfterLastRead defers a Reset in the one method that reads the Buffer.
func (s *Site) resetAfterLastRead(c *source.Change, uses []source.Node, memory lifetime.Fate) error {
	unsure := errors.New("nothing empties it, and it may be read again after any place where a Reset could go")
	var set, buffer source.Node
	for _, u := range memory.Uses {
		if strings.HasPrefix(u.Method, "Write") {
			continue
		}
		at := slices.IndexFunc(uses, func(use source.Node) bool { return use.Parent().Node().End() == u.Pos })
		if at < 0 {
			return unsure
		}
		guard, ok := s.guardOf(uses[at])
		if !ok || set.File != nil && guard != set {
			return unsure
		}
		set, buffer = guard, uses[at]
	}
	if set.File == nil {
		return unsure
	}
	set.File.EditIn(c).AddLines(set.Node().End(), "defer "+buffer.Text()+".Reset()")
	return nil
}

// guardOf returns the statement x.flag = true, if use is x.field and follows it, and that method
// returns before it whenever the flag is set. Nothing may clear the flag.
func (s *Site) guardOf(use source.Node) (set source.Node, ok bool) {
	function, _ := use.Function()
	method, ok := source.Is[*ast.FuncDecl](function)
	selector, _ := source.Is[*ast.SelectorExpr](use)
	owner, _ := use.At(selector.X).Object().(*types.Var)
	isDirect := func(field ast.Expr) bool { return len(use.Info().Selections[field.(*ast.SelectorExpr)].Index()) == 1 } // and so not shared
	if !ok || owner == nil || !isDirect(selector) || owner.Kind() != types.RecvVar || slices.ContainsFunc(usesOf(owner, function), mayChange) {
		return set, false
	}
	for i, stmt := range method.Body.List[:len(method.Body.List)-1] {
		test, _ := stmt.(*ast.IfStmt)
		next, _ := method.Body.List[i+1].(*ast.AssignStmt)
		if test == nil || next == nil || test.Init != nil || test.Else != nil || len(test.Body.List) == 0 || next.End() > use.Node().Pos() {
			continue
		}
		flag, _ := function.At(test.Cond).Object().(*types.Var)
		if flag == nil || flag.Exported() || !flag.IsField() || function.File.Text(test.Cond) != owner.Name()+"."+flag.Name() || !isDirect(test.Cond) ||
			!is[*ast.ReturnStmt](test.Body.List[len(test.Body.List)-1]) || function.File.Text(next) != function.File.Text(test.Cond)+" = true" {
			continue
		}
		isCleared := func(other source.Node) bool {
			return mayChange(other) && other.Parent().Text() != other.Text()+" = true"
		}
		return function.At(next), !slices.ContainsFunc(s.usesInPackage(flag), isCleared) &&
			!has(function, func(branch *ast.BranchStmt) bool { return branch.Tok == token.GOTO })
	}
	return set, false
}
