package rewrite

import (
	"fmt"
	"go/ast"
	"go/constant"
	"go/types"
	"unicode"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/escape"
)

// Make rewrites a make of a slice whose memory dies with the call. Slices.Make zeroes
// and panics as make does, and the last line gives the slice its old capacity.
//
//	buf := make([]byte, n)    →    buf := bytePool.Make(n)
//	                               defer bytePool.Put(buf)
//	                               buf = buf[:n:n]
//
// In a loop, the Put comes at the end of each turn.
func (r *Rewriter) Make(f *source.File, call *ast.CallExpr) (source.Change, *Refusal) {
	memory := r.Escapes.Slice(f.Pkg, f.File, call)
	if memory.Escape != nil && !f.Pkg.IllTyped {
		return source.Change{}, r.escapes(memory.Escape)
	}
	if no := r.checkEditable(f); no != nil {
		return source.Change{}, no
	}
	e, l, made := r.edit(f), localAt(f, call), f.Pkg.TypesInfo.TypeOf(call)
	if l == nil || !types.Identical(l.variable.Type(), made) {
		return source.Change{}, refuse("it is not given to a variable, in a statement of its own")
	}
	if no := e.checkMake(l, call, memory); no != nil {
		return source.Change{}, no
	}
	pool, no := e.poolFor(l, made.Underlying().(*types.Slice).Elem())
	if no != nil {
		return source.Change{}, no
	}

	size := call.Args[len(call.Args)-1]
	open, closing := pool+".Make(", ""
	if t := f.Pkg.TypesInfo.TypeOf(size); !isInt(t) {
		open, closing = open+"int(", ")"
	}
	if _, isLiteral := call.Args[0].(*ast.ArrayType); !isLiteral {
		open, closing = e.file.Text(call.Args[0])+"("+open, closing+")"
	}
	if closing != "" {
		e.file.Replace(size.End(), size.End(), closing)
	}
	if !memory.Repeats() {
		e.file.Replace(call.Pos(), size.Pos(), open)
		e.file.AddLines(l.stmt.End(), fmt.Sprintf("defer %s.Put(%s)", pool, l.name.Name), l.name.Name+" = "+e.clip(call, l, l.name.Name))
		return *e.file.Change, nil
	}
	if e.file.HasComment(l.stmt.Pos(), call.Pos()) {
		return source.Change{}, refuse("a comment is in the way")
	}
	whole := source.FreshLocal("pooled"+withInitial(unicode.ToUpper, l.name.Name), l.decl())
	e.file.Replace(l.stmt.Pos(), size.Pos(), whole+" := "+open)
	e.file.AddLines(l.stmt.End(), l.name.Name+" := "+e.clip(call, l, whole))
	no = e.releaseEachTurn(l, memory, fmt.Sprintf("%s.Put(%s)", pool, whole))
	return *e.file.Change, no
}

// checkMake refuses a make that Slices.Make would not repeat exactly.
func (e *editor) checkMake(l *local, call *ast.CallExpr, memory escape.Result) *Refusal {
	info, size := e.file.Pkg.TypesInfo, call.Args[len(call.Args)-1]
	if _, ok := info.TypeOf(call).Underlying().(*types.Slice); !ok {
		return refuse("its type is a type parameter")
	}
	sizeType, ok := info.TypeOf(size).Underlying().(*types.Basic)
	switch {
	case !ok:
		return refuse("the type of its size is a type parameter")
	case info.Types[size].Value == nil && (sizeType.Kind() == types.Int64 || sizeType.Kind() == types.Uint64):
		return refuse("its size has 64 bits, and on a 32-bit system make would panic where a conversion to int would not")
	case e.file.HasComment(call.Pos(), size.Pos()):
		return refuse("a comment is in the way")
	case !e.file.IsBuiltin("len", call.Pos()) || !e.file.IsBuiltin("int", call.Pos()) || l.name.Name == "len":
		return refuse("len or int has another meaning there")
	case len(call.Args) == 2:
		return nil
	}
	length := info.Types[call.Args[1]].Value
	if length == nil || info.Types[size].Value == nil && (constant.Sign(length) != 0 || !memory.IsNeverNegative()) {
		return refuse("its capacity may be negative or less than its length, and the panic would then have other words")
	}
	return nil
}

// clip returns an expression that cuts a pooled slice to the length and capacity of a make.
func (e *editor) clip(call *ast.CallExpr, l *local, slice string) string {
	size := call.Args[len(call.Args)-1]
	capacity := "len(" + slice + ")"
	_, isName := size.(*ast.Ident)
	if _, isLiteral := size.(*ast.BasicLit); (isLiteral || isName) && !source.Mentions(size, l.name.Name) && !e.isPackageVariable(size) {
		capacity = e.file.Text(size)
	}
	length := capacity
	if len(call.Args) == 3 {
		length = constant.ToInt(e.file.Pkg.TypesInfo.Types[call.Args[1]].Value).String()
	}
	return fmt.Sprintf("%s[:%s:%s]", slice, length, capacity)
}

// isPackageVariable reports whether a name could change its value between two lines.
func (e *editor) isPackageVariable(name ast.Expr) bool {
	id, _ := name.(*ast.Ident)
	v, ok := e.file.Pkg.TypesInfo.Uses[id].(*types.Var)
	return ok && v.Parent() == v.Pkg().Scope()
}

func isInt(t types.Type) bool { return types.Identical(types.Default(t), types.Typ[types.Int]) }

func withInitial(change func(rune) rune, name string) string {
	letters := []rune(name)
	letters[0] = change(letters[0])
	return string(letters)
}
