package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/constant"
	"go/token"
	"go/types"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// scratch rewrites a make of a slice whose memory dies with the call. Slices.Make zeroes
// and panics as make does, and the last line gives the slice its old capacity.
//
//	buf := make([]byte, n)    →    buf := bytePool.Make(n)
//	                               defer bytePool.Put(buf)
//	                               buf = buf[:n:n]
//
// In a loop, the Put comes at the end of each turn.
func scratch(s *Site) *Candidate {
	call, ok := s.call("make")
	if !ok || !isSlice(s.value().Type()) {
		return nil
	}
	pool := "repool.Slices[" + s.TypeName(elemOf(s.value().Type())) + "]"
	return &Candidate{
		Cure: pool, Saves: 1, Pools: true,
		Advice: fmt.Sprintf("Each call makes a slice of about %s that nothing uses afterwards, so it can come from a %s.", unit.Size(s.PerCall), pool),
		Fix:    func() (source.Change, error) { return s.poolMake(call) },
	}
}

func (s *Site) poolMake(call *ast.CallExpr) (source.Change, error) {
	f := s.File
	if f.Pkg.IllTyped {
		return source.Change{}, checkEditable(f)
	}
	memory := s.Lifetime.InCall(call)
	if err := s.escapes("it", memory); err != nil {
		return source.Change{}, err
	}
	if err := checkEditable(f); err != nil { // or a pool that others need would be declared in it
		return source.Change{}, err
	}
	e, l, made := s.edit(), localAt(f, call), s.value().Type()
	if l == nil || !types.Identical(l.variable.Type(), made) {
		return source.Change{}, errors.New("it is not given to a variable, in a statement of its own")
	}
	if err := cmp.Or(e.checkMake(call, memory), checkLen(l)); err != nil {
		return source.Change{}, err
	}
	pool, err := e.poolFor(s.value(), elemOf(made))
	if err = cmp.Or(err, s.owners.reuse(call)); err != nil {
		return source.Change{}, err
	}

	if !memory.Repeats() {
		e.replaceMake(call, call.Pos(), pool+".Make(")
		e.AddLines(l.stmt.End(), fmt.Sprintf("defer %s.Put(%s)", pool, l.name.Name), l.name.Name+" = "+e.clip(call, l, l.name.Name))
		return *e.Change, nil
	}
	if e.HasComment(l.stmt.Pos(), call.Pos()) {
		return source.Change{}, errors.New("a comment is in the way")
	}
	whole := source.FreshLocal("pooled"+upperInitial(l.name.Name), l.decl())
	e.replaceMake(call, l.stmt.Pos(), pool+".Make(", whole+" := ")
	e.AddLines(l.stmt.End(), l.name.Name+" := "+e.clip(call, l, whole))
	err = e.releaseVariable(l, memory, fmt.Sprintf("%s.Put(%s)", pool, whole))
	return *e.Change, err
}

// replaceMake replaces the text from start to the last size of a make. The new text is what
// is before, and then open, which begins a call.
func (e editor) replaceMake(call *ast.CallExpr, start token.Pos, open string, before ...string) {
	size, closing := call.Args[len(call.Args)-1], ""
	if !isInt(e.Pkg.TypesInfo.TypeOf(size)) {
		open, closing = open+"int(", ")"
	}
	if !is[*ast.ArrayType](call.Args[0]) {
		open, closing = e.Text(call.Args[0])+"("+open, closing+")"
	}
	e.Replace(start, size.Pos(), strings.Join(before, "")+open)
	e.Insert(size.End(), closing)
}

func checkLen(l *local) error {
	if l.name.Name == "len" {
		return errors.New("len has another meaning there")
	}
	return nil
}

// checkMake refuses a make that Slices.Make would not repeat exactly.
func (e editor) checkMake(call *ast.CallExpr, memory lifetime.Fate) error {
	info, size := e.Pkg.TypesInfo, call.Args[len(call.Args)-1]
	sizeType, ok := info.TypeOf(size).Underlying().(*types.Basic)
	switch {
	case !ok:
		return errors.New("the type of its size is a type parameter")
	case info.Types[size].Value == nil && (sizeType.Kind() == types.Int64 || sizeType.Kind() == types.Uint64):
		return errors.New("its size has 64 bits, and on a 32-bit system make would panic where a conversion to int would not")
	case e.HasComment(call.Pos(), size.Pos()):
		return errors.New("a comment is in the way")
	case !e.IsBuiltin("len", call.Pos()) || !e.IsBuiltin("int", call.Pos()):
		return errors.New("len or int has another meaning there")
	case len(call.Args) == 2:
		return nil
	}
	length := info.Types[call.Args[1]].Value
	if length == nil || info.Types[size].Value == nil && (constant.Sign(length) != 0 || !memory.HasSafeCapacity()) {
		return errors.New("its capacity may be negative or less than its length, and the panic would then have other words")
	}
	return nil
}

// clip returns an expression that cuts a pooled slice to the length and capacity of a make.
func (e editor) clip(call *ast.CallExpr, l *local, slice string) string {
	size := call.Args[len(call.Args)-1]
	capacity := "len(" + slice + ")"
	_, isName := size.(*ast.Ident)
	if _, isLiteral := size.(*ast.BasicLit); (isLiteral || isName) && !source.Mentions(size, l.name.Name) && !e.isPackageVariable(size) {
		capacity = e.Text(size)
	}
	length := capacity
	if len(call.Args) == 3 {
		length = constant.ToInt(e.Pkg.TypesInfo.Types[call.Args[1]].Value).String()
	}
	return fmt.Sprintf("%s[:%s:%s]", slice, length, capacity)
}

// isPackageVariable reports whether a name could change its value between two lines.
func (e editor) isPackageVariable(name ast.Expr) bool {
	id, _ := name.(*ast.Ident)
	v, ok := e.Pkg.TypesInfo.Uses[id].(*types.Var)
	return ok && v.Parent() == v.Pkg().Scope()
}
