package escape

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// A visit is the calls that have brought the memory into a function, and the paths
// by which the function returns it. Each of those calls is taken to return each path.
type visit struct {
	calls    []*ssa.Call
	returned []*path

	through    string // the first call on the way from the origin's function
	throughPos token.Pos
}

// call follows v into a call. It may be the callee, the receiver and any of the arguments.
func (t *tracker) call(instr ssa.CallInstruction, v ssa.Value, p *path) {
	call := instr.Common()
	if builtin, ok := call.Value.(*ssa.Builtin); ok {
		t.builtin(instr, builtin.Name(), v, p)
		return
	}
	if call.Value == v {
		t.callValue(instr, p)
	}
	for i, arg := range call.Args {
		if arg != v {
			continue
		}
		callee := call.StaticCallee()
		if boxing, ok := call.Value.(*ssa.MakeInterface); ok && call.IsInvoke() {
			callee = t.method(boxing.X.Type(), call.Method)
		}
		switch {
		case callee != nil && call.IsInvoke():
			t.pass(instr, callee, i+1, p)
		case callee != nil:
			t.pass(instr, callee, i, p)
		case call.IsInvoke() && t.byInterfaceContract(instr, i, p):
		default:
			t.escape(instr, Escape{Way: Passed, Name: calleeName(call)})
		}
	}
}

// callValue follows a call of a closure that leads to the memory, or of a method
// of an interface that does.
func (t *tracker) callValue(instr ssa.CallInstruction, p *path) {
	call := instr.Common()
	switch {
	case p.is(viaWrapper) && call.IsInvoke():
		t.wrapResults(instr)
		return
	case p.is(viaInterface) && call.IsInvoke():
		if callee := t.method(p.boxed, call.Method); callee != nil {
			t.pass(instr, callee, 0, p.rest)
			return
		}
	case p.is(viaClosure) && !call.IsInvoke():
		t.enter(instr, p.closure, p.closure.FreeVars[p.index], p.rest)
		return
	}
	t.escape(instr, Escape{Way: Passed, Name: calleeName(call)})
}

// method returns the function behind a method of a type, or nil.
func (a *Analyzer) method(t types.Type, m *types.Func) *ssa.Function {
	if selection := a.ssa.MethodSets.MethodSet(t).Lookup(m.Pkg(), m.Name()); selection != nil {
		return a.ssa.MethodValue(selection)
	}
	return nil
}

// pass follows the memory into a parameter. A receiver is parameter 0.
func (t *tracker) pass(instr ssa.CallInstruction, callee *ssa.Function, i int, p *path) {
	if t.byContract(instr, callee, i, p) {
		return
	}
	switch {
	case t.hasBody(callee) && !t.variesByBuild(callee):
		t.enter(instr, callee, callee.Params[i], p)
	case p == nil && callee.Blocks == nil && isNoEscape(callee):
	default:
		t.escape(instr, Escape{Way: Passed, Name: functionName(callee)})
	}
}

func (a *Analyzer) hasBody(f *ssa.Function) bool {
	for _, f := range []*ssa.Function{f.Origin(), f} {
		if f != nil && f.Pkg != nil {
			f.Pkg.Build()
		}
	}
	return f.Blocks != nil
}

// isNoEscape reports whether the compiler is told that a function in assembly keeps nothing.
func isNoEscape(f *ssa.Function) bool {
	decl, ok := f.Syntax().(*ast.FuncDecl)
	return ok && decl.Doc != nil && slices.ContainsFunc(decl.Doc.List, func(c *ast.Comment) bool { return c.Text == "//go:noescape" }) &&
		!slices.ContainsFunc(slices.Collect(f.Signature.Results().Variables()), func(v *types.Var) bool { return !isPlain(v.Type()) })
}

// isPlain reports whether t is a number or a bool.
func isPlain(t types.Type) bool {
	basic, ok := t.Underlying().(*types.Basic)
	return ok && basic.Info()&(types.IsNumeric|types.IsBoolean) != 0
}

// variesByBuild reports whether another platform or build tag may have another f.
// The standard library is taken to behave alike everywhere.
func (t *tracker) variesByBuild(f *ssa.Function) bool {
	if f.Syntax() == nil || t.isStandard(f) {
		return false
	}
	file := t.program.Fset.File(f.Pos())
	return file != t.program.Fset.File(t.origin.Parent().Pos()) && t.program.IsConstrained(file.Name())
}

func (a *Analyzer) isStandard(f *ssa.Function) bool {
	return f.Object() != nil && a.packages[f.Object().Pkg()] != nil && gocmd.IsStandard(a.packages[f.Object().Pkg()]) ||
		f.Parent() != nil && a.isStandard(f.Parent())
}

func (t *tracker) enter(instr ssa.CallInstruction, callee *ssa.Function, inside ssa.Value, p *path) {
	v := t.entered[callee]
	if v == nil {
		v = &visit{through: functionName(callee), throughPos: instr.Pos()}
		if outer := t.entered[instr.Parent()]; outer != nil && instr.Parent() != t.origin.Parent() {
			v.through, v.throughPos = outer.through, outer.throughPos
		}
		t.entered[callee] = v
	}
	if call := instr.Value(); call != nil && !slices.Contains(v.calls, call) {
		v.calls = append(v.calls, call)
		for _, returned := range v.returned {
			t.add(call, returned)
		}
	}
	t.add(inside, p)
}

// leave follows a result back to the calls that brought the memory in.
func (t *tracker) leave(instr *ssa.Return, result ssa.Value, p *path) {
	v := t.entered[instr.Parent()]
	if v == nil {
		t.escape(instr, Escape{Way: Untracked})
		return
	}
	for i, r := range instr.Results {
		if r != result {
			continue
		}
		returned := p
		if len(instr.Results) > 1 {
			returned = t.inField(i, p)
		}
		v.returned = append(v.returned, returned)
		for _, call := range v.calls {
			t.add(call, returned)
		}
	}
}

func (t *tracker) builtin(instr ssa.CallInstruction, name string, v ssa.Value, p *path) {
	args := instr.Common().Args
	switch name {
	case "len", "cap", "clear":
	case "append", "copy":
		if args[0] == v && name == "append" {
			t.add(instr.Value(), p)
		}
		if len(args) > 1 && args[1] == v && p != nil { // the elements that are copied lead to it
			t.escape(instr, Escape{Way: Stored, Name: "a slice"})
		}
	case "ssa:wrapnilchk":
		t.add(instr.Value(), p)
	case "SliceData", "String", "Slice":
		t.escape(instr, Escape{Way: Unsafe})
	default:
		t.escape(instr, Escape{Way: Passed, Name: name})
	}
}

// functionName returns a name such as "bytes.Buffer.Write".
func functionName(f *ssa.Function) string {
	object, ok := f.Object().(*types.Func)
	if !ok || object.Pkg() == nil {
		return "a closure"
	}
	if receiver := object.Signature().Recv(); receiver != nil {
		return typeName(receiver.Type()) + "." + object.Name()
	}
	return object.Pkg().Name() + "." + object.Name()
}

func typeName(t types.Type) string {
	return strings.TrimPrefix(types.TypeString(t, (*types.Package).Name), "*")
}

func calleeName(call *ssa.CallCommon) string {
	if call.IsInvoke() {
		return typeName(call.Value.Type()) + "." + call.Method.Name()
	}
	return "a function value"
}
