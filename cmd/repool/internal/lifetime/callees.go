package lifetime

import (
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// callees are the functions that a call may reach.
type callees struct {
	all      []*ssa.Function
	supposed []*ssa.Function // methods of the user's types, which unseen code could pass back
	coarse   bool            // all has every function that the types allow
	unseen   bool            // or unseen code
	unknown  bool            // or anything at all
}

func (c callees) isOne() bool { return len(c.all) == 1 && !c.coarse && !c.unseen && !c.unknown }

func (s *search) calleesOf(c site) (found callees) {
	if callee := c.StaticCallee(); callee != nil {
		return callees{all: []*ssa.Function{callee}}
	}
	from := s.trace(at{c.Value, c.frame})
	found.unseen = from.unseen
	add := func(f *ssa.Function) {
		if f == nil {
			found.unknown = true
		} else if !slices.Contains(found.all, f) {
			found.all = append(found.all, f)
		}
	}
	if !c.IsInvoke() {
		for _, source := range from.sources {
			if closure, ok := source.Value.(*ssa.MakeClosure); ok {
				source.Value = closure.Fn
			}
			f, _ := source.Value.(*ssa.Function)
			add(f)
		}
		found.unknown = found.unknown || from.unknown
		return found
	}

	if hasTypeParameter(c.Value.Type()) {
		return callees{unknown: true}
	}
	methods := c.Value.Type().Underlying().(*types.Interface)
	offer := func(t types.Type) {
		if implements(t, methods) {
			add(s.method(t, c.Method))
		}
	}
	for _, source := range from.sources {
		if box, ok := source.Value.(*ssa.MakeInterface); ok {
			offer(box.X.Type())
		} else {
			found.unknown = true
		}
	}
	switch {
	case from.unknown:
		found.coarse, found.unseen = true, s.hasLibrary || len(s.elsewhere) > 0
		for _, t := range s.implementersOf(methods) {
			offer(t)
		}
	case from.unseen:
		seen := len(found.all)
		for _, t := range s.ownTypes() {
			if slices.ContainsFunc(from.unseenAs, func(as types.Type) bool { return as == nil || types.AssignableTo(t, as) }) {
				offer(t)
			}
		}
		found.all, found.supposed = found.all[:seen], found.all[seen:]
	}
	return found
}

func implements(t types.Type, methods *types.Interface) bool {
	return !types.IsInterface(t) && types.Implements(t, methods)
}

// implementersOf returns every type that an interface may hold. They are sorted, so that
// a question always has the same answer.
func (x *index) implementersOf(methods *types.Interface) []types.Type {
	all, known := x.implementers[methods]
	if !known {
		all = slices.DeleteFunc(slices.Clone(x.runtimeTypes()), func(t types.Type) bool { return !implements(t, methods) })
		slices.SortFunc(all, func(a, b types.Type) int { return strings.Compare(a.String(), b.String()) })
		x.implementers[methods] = all
	}
	return all
}

// ownTypes returns a pointer to each type that the user's libraries declare.
func (x *index) ownTypes() (all []types.Type) {
	for _, pkg := range x.loaded.Packages {
		if !x.isOwn(pkg.Types) || pkg.IllTyped || pkg.ForTest != "" || pkg.Name == "main" {
			continue
		}
		for _, name := range pkg.Types.Scope().Names() {
			if declared, ok := pkg.Types.Scope().Lookup(name).(*types.TypeName); ok && !declared.IsAlias() {
				if named, ok := declared.Type().(*types.Named); ok && named.TypeParams() == nil {
					all = append(all, types.NewPointer(named))
				}
			}
		}
	}
	return all
}

// callersOf returns the calls that may reach f, and whether unseen code may call it too.
func (x *index) callersOf(f *ssa.Function) (calls []ssa.CallInstruction, unseen bool) {
	calls = slices.Clone(x.calls[generic(f)])
	unseen = x.isOpen(f.Object()) && f.Synthetic == "" || f.Origin() != nil && x.isOpen(f.Origin().Object())
	fits := func(call ssa.CallInstruction) bool {
		a, b := call.Common().Signature(), f.Signature
		return arityOf(a) == arityOf(b) && (types.Identical(a, b) || hasTypeParameter(a) || hasTypeParameter(b))
	}
	if method, ok := f.Object().(*types.Func); ok && f.Signature.Recv() != nil {
		for _, call := range x.invokes[method.Id()] {
			if fits(call) {
				calls = append(calls, call)
			}
		}
		unseen = unseen || x.reflects && method.Exported()
	}
	if x.isValue[generic(f)] {
		for _, call := range x.dynamic[arityOf(f.Signature)] {
			if fits(call) {
				calls = append(calls, call)
			}
		}
		// The runtime calls finalizers and the like with no call in any source.
		unseen = unseen || x.hasLibrary || x.reflects || len(x.elsewhere) > 0
	}
	pkg := x.packageOf(f) // what another module has and never calls is dead
	return calls, unseen || len(calls) == 0 && pkg != nil && gocmd.IsOwn(pkg)
}

// mayRun reports whether callee is f, an instance of it, or a wrapper that may call it.
func mayRun(callee, f *ssa.Function) bool {
	return generic(callee) == generic(f) || callee.Syntax() == nil
}

// variesByBuild reports whether another platform or build tag may have another f of the user's
// when it has the same caller. Other modules are taken to behave alike everywhere.
func (x *index) variesByBuild(f, caller *ssa.Function) bool {
	if pkg := x.packageOf(f); x.loaded.IsWhole || f.Syntax() == nil || f.Parent() != nil || pkg == nil || !gocmd.IsOwn(pkg) {
		return false
	}
	file := x.loaded.Fset.File(f.Pos())
	return file != x.loaded.Fset.File(caller.Pos()) && x.loaded.IsConstrained(file.Name())
}

// isOnlyIndexed reports whether every other build's f does nothing with parameter i but
// index it, range over it and take its length.
func (x *index) isOnlyIndexed(f *ssa.Function, i int) bool {
	others := x.otherBodies[f.Name()]
	return others != nil && f.Signature.Recv() == nil && !slices.ContainsFunc(others, func(other *ast.FuncDecl) bool {
		var names []*ast.Ident
		for _, field := range other.Type.Params.List {
			names = append(names, field.Names...)
		}
		keeps := other.Body == nil || i >= len(names)
		ast.PreorderStack(other, nil, func(n ast.Node, around []ast.Node) bool {
			if id, ok := n.(*ast.Ident); ok && !keeps && id.Name == names[i].Name && id != names[i] {
				keeps = !isIndexing(id, around)
			}
			return !keeps
		})
		return keeps
	})
}

func isIndexing(slice *ast.Ident, around []ast.Node) bool {
	if slices.ContainsFunc(around, func(n ast.Node) bool { _, ok := n.(*ast.FuncLit); return ok }) {
		return false
	}
	switch parent := around[len(around)-1].(type) {
	case *ast.IndexExpr: // of a number, which has no part that could be pointed to
		_, isAddress := around[len(around)-2].(*ast.UnaryExpr)
		_, isMethod := around[len(around)-2].(*ast.SelectorExpr)
		return parent.X == slice && !isAddress && !isMethod
	case *ast.RangeStmt:
		return parent.X == slice
	case *ast.CallExpr:
		return types.ExprString(parent.Fun) == "len"
	}
	return false
}
