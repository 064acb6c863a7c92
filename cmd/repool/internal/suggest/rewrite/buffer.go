package rewrite

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/escape"
)

// The methods that poolio.Buffer shares with bytes.Buffer.
var (
	appending = strings.Fields("Write WriteString WriteByte WriteRune Len")
	shared    = slices.Concat(appending, strings.Fields("Bytes String ReadFrom Read ReadByte WriteTo Reset Truncate"))
)

// streams take bytes in any number of Writes, with the same result.
var streams = strings.Fields(`net/http.ResponseWriter hash.Hash hash.Hash32 hash.Hash64 *bytes.Buffer *strings.Builder`)

// Buffer rewrites a local bytes.Buffer that is dead when the call returns. Its
// argument is the name in the variable's declaration.
//
//	var buf bytes.Buffer    →    var buf poolio.Buffer
//	                             defer buf.Reset()
//
// It also reports whether the contents are copied out by Bytes, which used to be free.
func (r *Rewriter) Buffer(f *source.File, name *ast.Ident) (c source.Change, copies bool, no *Refusal) {
	if no := r.checkEditable(f); no != nil {
		return c, false, no
	}
	e, l := r.edit(f), localAt(f, name)
	if l == nil {
		return c, false, refuse("it is not declared in a statement of its own")
	}
	origin, no := e.retype(l)
	if no != nil {
		return c, false, no
	}
	memory := r.Escapes.Buffer(f.Pkg, f.File, origin)
	if memory.Escape != nil {
		return c, false, r.escapes(memory.Escape)
	}
	for _, no := range []*Refusal{e.checkMentions(l), e.checkAssertions(l, memory), e.checkUses(memory)} {
		if no != nil {
			return c, false, no
		}
	}
	if memory.Repeats() {
		no = e.releaseEachTurn(l, memory, name.Name+".Reset()")
	} else {
		e.file.AddLines(l.stmt.End(), "defer "+name.Name+".Reset()")
	}
	return *e.file.Change, slices.ContainsFunc(memory.Uses, func(u escape.Use) bool { return u.Method == "Bytes" }), no
}

// retype changes the type of an empty Buffer, and returns what stands for its memory.
func (e *editor) retype(l *local) (origin ast.Expr, no *Refusal) {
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
		switch callee := e.file.Callee(value); {
		case callee == "new" && e.file.Pkg.TypesInfo.Types[value.Args[0]].IsType():
			spelled, origin = append(spelled, value.Args[0]), value
		case callee == "bytes.NewBuffer" && e.file.Pkg.TypesInfo.Types[value.Args[0]].IsNil() && l.typ == nil && !e.file.HasComment(value.Pos(), value.End()):
			e.file.Replace(value.Pos(), value.End(), "&"+e.file.Import(value.Pos(), poolio)+"Buffer{}")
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
		if !ok || e.file.Pkg.TypesInfo.TypeOf(typ).String() != "bytes.Buffer" {
			return nil, refuse("its type is not written as bytes.Buffer")
		}
		e.file.Replace(selector.X.Pos(), selector.Sel.Pos(), e.file.Import(typ.Pos(), poolio))
	}
	if spelled == nil {
		return nil, refuse("it starts with memory of its own")
	}
	return origin, nil
}

// checkMentions refuses any use of the variable but a call of a method, or a
// conversion of its address to an interface. Others need the standard type.
func (e *editor) checkMentions(l *local) *Refusal {
	info := e.file.Pkg.TypesInfo
	for n := range ast.Preorder(l.decl()) {
		id, ok := n.(*ast.Ident)
		if !ok || info.Uses[id] != l.variable {
			continue
		}
		around, _ := astutil.PathEnclosingInterval(e.file.File.File, id.Pos(), id.End())
		if method, ok := around[1].(*ast.SelectorExpr); ok {
			if call, ok := around[2].(*ast.CallExpr); ok && call.Fun == method {
				continue
			}
		}
		if address, ok := around[1].(*ast.UnaryExpr); ok && address.Op == token.AND {
			around = around[1:]
		}
		if pointer := around[0].(ast.Expr); info.TypeOf(pointer).String() != "*bytes.Buffer" || !e.becomesStream(pointer, around[1]) {
			return refuse("it is used as a bytes.Buffer, and not only through its methods (%s)", e.At(id.Pos()))
		}
	}
	return nil
}

// becomesStream reports whether value is converted to an interface that poolio.Buffer has.
func (e *editor) becomesStream(value ast.Expr, parent ast.Node) bool {
	info := e.file.Pkg.TypesInfo
	var to types.Type
	switch parent := parent.(type) {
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

// checkAssertions refuses a test of its type that would have another answer.
func (e *editor) checkAssertions(l *local, memory escape.Result) *Refusal {
	standard := l.variable.Type()
	if _, ok := standard.(*types.Pointer); !ok {
		standard = types.NewPointer(standard)
	}
	for _, a := range memory.Assertions {
		wanted, isInterface := a.Type.Underlying().(*types.Interface)
		asksForDetach := isInterface && slices.ContainsFunc(slices.Collect(wanted.Methods()), func(m *types.Func) bool { return m.Name() == "Detach" })
		if types.AssignableTo(standard, a.Type) && !isShared(a.Type) || asksForDetach {
			return refuse("a type assertion tests for %s (%s)", types.TypeString(a.Type, (*types.Package).Name), e.At(a.Pos))
		}
	}
	return nil
}

// checkUses refuses the methods whose results would differ.
func (e *editor) checkUses(memory escape.Result) *Refusal {
	for _, u := range memory.Uses {
		switch {
		case !slices.Contains(shared, u.Method):
			return refuse("it calls %s (%s), which poolio.Buffer does not have", u.Method, e.At(u.Pos))
		case u.Method == "WriteTo" && !e.writesToStream(e.callAt(u.Pos)):
			return refuse("its one Write to another writer (%s) would become several", e.At(u.Pos))
		case u.Method != "Bytes":
			continue
		}
		for _, other := range memory.Uses {
			switch {
			case slices.Contains(appending, other.Method):
			case other.Method != "Bytes" && other.Method != "String":
				return refuse("after %s (%s), an empty bytes.Buffer may return a slice that is not nil from Bytes, where poolio.Buffer returns nil", other.Method, e.At(other.Pos))
			case memory.MayFollow(u, other):
				return refuse("it is read again (%s) after Bytes (%s), and would not show a write through that slice, which is now a copy", e.At(other.Pos), e.At(u.Pos))
			}
		}
		// A call that is anywhere but in the Buffer's own function may follow itself, and was refused.
		if no := e.checkCapacity(e.file.File, e.callAt(u.Pos)); no != nil {
			return no
		}
	}
	return nil
}

// callAt returns the call in this file whose parenthesis is at pos, or nil.
func (e *editor) callAt(pos token.Pos) *ast.CallExpr {
	for n := range ast.Preorder(e.file.File.File) {
		if call, ok := n.(*ast.CallExpr); ok && call.Lparen == pos {
			return call
		}
	}
	return nil
}

// writesToStream reports whether a call of WriteTo or Copy writes to one of the streams.
func (e *editor) writesToStream(call *ast.CallExpr) bool {
	return call != nil && len(call.Args) > 0 && slices.Contains(streams, e.file.Pkg.TypesInfo.TypeOf(call.Args[0]).String()) &&
		(strings.HasSuffix(e.file.Callee(call), ".WriteTo") || strings.HasSuffix(e.file.Callee(call), "io.Copy"))
}

// checkCapacity refuses a call whose result seems to be used beyond its length. What
// poolio returns has less spare capacity, so that could begin to panic.
func (r *Rewriter) checkCapacity(f *source.File, call *ast.CallExpr) *Refusal {
	if pos := r.Escapes.Overreach(f.Pkg, f.File, call); pos.IsValid() {
		return refuse("the result is sliced with no check of its length (%s), which could panic once it has no spare capacity", r.At(pos))
	}
	return nil
}
