package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// The methods that poolio.Buffer shares with bytes.Buffer, and those that it adds.
var (
	added     = strings.Fields("Detach")
	appending = strings.Fields("Write WriteString WriteByte WriteRune Len")
	shared    = slices.Concat(appending, strings.Fields("Bytes String ReadFrom Read ReadByte WriteTo Reset Truncate"))
)

// buffer rewrites a local bytes.Buffer that is dead when the call returns. The site is the
// name in the variable's declaration.
//
//	var buf bytes.Buffer    →    var buf poolio.Buffer
//	                             defer buf.Reset()
func buffer(s *Site) *Candidate {
	name, ok := source.Is[*ast.Ident](s.Node)
	if !ok || strings.TrimPrefix(s.Type().String(), "*") != "bytes.Buffer" {
		return nil
	}
	c := &Candidate{Cure: "poolio.Buffer", Saves: 1, Pools: true,
		ByHand: "Make it a poolio.Buffer, and call Reset where its last user is done. If you forget, its memory is only garbage.",
		Advice: fmt.Sprintf("The bytes.Buffer %s starts empty, and allocates again each time it grows. A poolio.Buffer takes its memory from a pool.", name.Name)}
	copies := s.callsBytes(name) != nil
	if copies {
		c.Saves = 0.5 // the result must still be allocated
	}
	c.Fix = func() (source.Change, error) {
		change, err := s.poolBuffer(name)
		if err == nil && copies && s.OneSize {
			err = errors.New("the Buffer is allocated at its full size at once, so the copy that Bytes makes would cost as much. Write to the destination instead of returning bytes")
		}
		return change, err
	}
	return c
}

// callsBytes returns the calls of Bytes on a variable.
func (s *Site) callsBytes(name *ast.Ident) (calls []*ast.CallExpr) {
	function, _ := s.Function()
	for n := range function.Inside() {
		call, ok := source.Is[*ast.CallExpr](n)
		if !ok || s.File.Callee(call) != "(*bytes.Buffer).Bytes" {
			continue
		}
		if method, ok := call.Fun.(*ast.SelectorExpr); ok && n.At(method.X).Object() == s.Info().ObjectOf(name) {
			calls = append(calls, call)
		}
	}
	return calls
}

func (s *Site) poolBuffer(name *ast.Ident) (c source.Change, err error) {
	e, l := s.edit(), localAt(s.File, name)
	if l == nil {
		return c, errors.New("it is not declared in a statement of its own")
	}
	origin, err := e.retype(l)
	if err != nil {
		return c, err
	}
	memory := s.Lifetime.HandleInCall(origin, contract.Buffer)
	err = cmp.Or(s.escapes("it", memory), e.checkMentions(usesOf(l.variable, topOf(s.Node))), e.checkTypeTests(s.Type(), memory), e.checkUses(memory), e.checkStreams(memory))
	if err = cmp.Or(err, s.checkBytes(name, memory)); err != nil {
		return c, err
	}
	if memory.Repeats() {
		err = e.releaseVariable(l, memory, name.Name+".Reset()")
	} else {
		e.AddLines(l.stmt.End(), "defer "+name.Name+".Reset()")
	}
	return *e.Change, err
}

// retype changes the type of an empty Buffer, and returns what stands for its memory.
func (e editor) retype(l *local) (origin ast.Expr, no error) {
	var spelled []ast.Expr
	origin = l.name
	switch value := l.value.(type) {
	case nil:
	case *ast.CompositeLit:
		spelled = append(spelled, value.Type)
	case *ast.UnaryExpr:
		if literal, ok := value.X.(*ast.CompositeLit); ok && value.Op == token.AND {
			spelled, origin = append(spelled, literal.Type), value
		}
	case *ast.CallExpr:
		switch callee := e.Callee(value); {
		case callee == "new" && e.Pkg.TypesInfo.Types[value.Args[0]].IsType():
			spelled, origin = append(spelled, value.Args[0]), value
		case callee == "bytes.NewBuffer" && e.Pkg.TypesInfo.Types[value.Args[0]].IsNil() && l.typ == nil && !e.HasComment(value.Pos(), value.End()):
			e.Replace(value.Pos(), value.End(), "&"+e.Import(value.Pos(), poolio)+"Buffer{}")
			return value, nil
		}
	}
	if star, ok := l.typ.(*ast.StarExpr); ok && spelled != nil {
		spelled = append(spelled, star.X)
	} else if l.typ != nil && (l.value == nil || spelled != nil) {
		spelled = append(spelled, l.typ)
	}
	for _, typ := range spelled {
		selector, ok := typ.(*ast.SelectorExpr)
		if !ok || e.Pkg.TypesInfo.TypeOf(typ).String() != "bytes.Buffer" {
			return nil, errors.New("its type is not written as bytes.Buffer")
		}
		e.Replace(selector.X.Pos(), selector.Sel.Pos(), e.Import(typ.Pos(), poolio))
	}
	if spelled == nil {
		return nil, errors.New("it starts with memory of its own")
	}
	return origin, nil
}

// checkMentions refuses any use of the variable but a call of a method, or a
// conversion of its address to an interface. Others need the standard type.
func (e editor) checkMentions(uses []source.Node) error {
	for _, use := range uses {
		parent, field, _ := use.Up()
		if _, called, _ := parent.Up(); field == edge.SelectorExpr_X && called == edge.CallExpr_Fun {
			continue
		}
		pointer := use
		if address, ok := source.Is[*ast.UnaryExpr](parent); ok && address.Op == token.AND {
			pointer = parent
		}
		if pointer.Type().String() != "*bytes.Buffer" || !becomesStream(pointer) {
			return fmt.Errorf("it is used as a bytes.Buffer, and not only through its methods (%s)", use)
		}
	}
	return nil
}

// becomesStream reports whether n is converted to an interface that poolio.Buffer has.
func becomesStream(n source.Node) bool {
	info, value := n.Info(), n.Node().(ast.Expr)
	var to types.Type
	switch parent := n.Parent().Node().(type) {
	case *ast.CallExpr:
		signature, ok := info.TypeOf(parent.Fun).Underlying().(*types.Signature)
		if at := slices.Index(parent.Args, value); ok && at >= 0 && (!signature.Variadic() || at < signature.Params().Len()-1) {
			to = signature.Params().At(at).Type()
		}
	case *ast.KeyValueExpr:
		if field, ok := parent.Key.(*ast.Ident); ok && parent.Value == value && info.Uses[field] != nil {
			to = info.Uses[field].Type()
		}
	case *ast.AssignStmt:
		if at := slices.Index(parent.Rhs, value); at >= 0 {
			to = info.TypeOf(parent.Lhs[at])
		}
	case *ast.ValueSpec:
		to = info.TypeOf(parent.Type)
	}
	return to != nil && isShared(to)
}

// isShared reports whether t is an interface that has only methods of poolio.Buffer.
func isShared(t types.Type) bool {
	methods, ok := t.Underlying().(*types.Interface)
	return ok && !slices.ContainsFunc(slices.Collect(methods.Methods()), func(m *types.Func) bool { return !slices.Contains(shared, m.Name()) })
}

// checkTypeTests refuses a test of its type that would have another answer.
func (e editor) checkTypeTests(standard types.Type, memory lifetime.Fate) error {
	if _, ok := standard.(*types.Pointer); !ok {
		standard = types.NewPointer(standard)
	}
	for _, a := range memory.Tests {
		wanted, isInterface := a.Type.Underlying().(*types.Interface)
		asksForAdded := isInterface && slices.ContainsFunc(slices.Collect(wanted.Methods()), func(m *types.Func) bool { return slices.Contains(added, m.Name()) })
		if types.AssignableTo(standard, a.Type) && !isShared(a.Type) || asksForAdded {
			return fmt.Errorf("a type assertion tests for %s (%s)", types.TypeString(a.Type, (*types.Package).Name), e.Where(a.Pos))
		}
	}
	return nil
}

func (b *Build) checkMethods(memory lifetime.Fate) error {
	for _, u := range memory.Uses {
		if !slices.Contains(shared, u.Method) {
			return fmt.Errorf("it calls %s (%s), which poolio.Buffer does not have", u.Method, b.Where(u.Pos))
		}
	}
	return nil
}

// checkUses refuses the methods whose results would differ.
func (e editor) checkUses(memory lifetime.Fate) error {
	if err := e.checkMethods(memory); err != nil {
		return err
	}
	for _, u := range memory.Uses {
		if u.Method != "Bytes" {
			continue
		}
		for _, other := range memory.Uses {
			switch {
			case slices.Contains(appending, other.Method):
			case other.Method != "Bytes" && other.Method != "String":
				return fmt.Errorf("after %s (%s), an empty bytes.Buffer may return a slice that is not nil from Bytes, where poolio.Buffer returns nil", other.Method, e.Where(other.Pos))
			case other.MayFollow(u):
				return fmt.Errorf("it is read again (%s) after Bytes (%s), and would not show a write through that slice, which is now a copy", e.Where(other.Pos), e.Where(u.Pos))
			}
		}
	}
	return nil
}

// checkStreams refuses a reader or a writer that could tell how its bytes are divided among
// calls. ReadFrom and WriteTo make one call for each block.
func (e editor) checkStreams(memory lifetime.Fate) error {
	for _, stream := range memory.Streams {
		switch {
		case stream.Receiver == nil && stream.Method == "Write":
			return errors.New("its one Write to a caller's writer would become several")
		case stream.Receiver == nil || contract.IgnoresBoundaries(stream.Receiver, stream.Method):
		case stream.Method == "Write":
			return fmt.Errorf("its one Write to a %s would become several", types.TypeString(stream.Receiver, (*types.Package).Name))
		default:
			return fmt.Errorf("its Reads from a %s would have other sizes", types.TypeString(stream.Receiver, (*types.Package).Name))
		}
	}
	return nil
}

// checkBytes refuses a result of Bytes whose capacity may matter. poolio's has less to spare.
func (s *Site) checkBytes(name *ast.Ident, memory lifetime.Fate) error {
	calls := s.callsBytes(name)
	for _, u := range memory.Uses {
		if u.Method == "Bytes" && !slices.ContainsFunc(calls, func(call *ast.CallExpr) bool { return call.Lparen == u.Pos }) {
			return fmt.Errorf("its Bytes is called through an interface (%s)", s.Where(u.Pos))
		}
	}
	for _, call := range calls {
		if err := s.checkCapacity("the result of Bytes", s.Lifetime.Capacity(call)); err != nil {
			return err
		}
	}
	return nil
}

// checkCapacity refuses a slice that a program could tell from one with another capacity.
func (b *Build) checkCapacity(subject string, fate lifetime.Fate) error {
	switch fate.Extended = cmp.Or(fate.Extended, fate.Regrown); {
	case fate.Extended.IsValid():
		return fmt.Errorf("%s would have another capacity, and it is appended to, or sliced with no check of its length (%s)", subject, b.Where(fate.Extended))
	case fate.Escape != nil:
		return fmt.Errorf("%s would have another capacity, and that may matter where it %s", subject, fate.Escape.Explain(b.Where))
	}
	return nil
}
