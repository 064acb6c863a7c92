package rewrite

import (
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A setting is a field of repool.Pool, and its value.
type setting struct{ field, value string }

// addSettings gives each pool its Name and Size, at the first of these that it has:
// its literal, its variable, the assignment of its New, or the literals of its struct.
//
// Where code may compare the pool's struct or test it for zero, a pool that was zero must
// stay so. There the settings go only beside a New, which makes it differ from any other.
func (p *planner) addSettings() {
	if p.Watched && slices.ContainsFunc(p.News, node.IsNil) {
		return
	}
	named := map[place]bool{}
	for _, literal := range p.Literals {
		if p.wantsSettings(literal) && (!p.Watched || !slices.Contains(p.Blanks, literal)) {
			p.addKeys(literal, p.settings(literal, find.TargetOf(literal)))
			named[find.TargetOf(literal)] = true
		}
	}
	for _, name := range p.Declared {
		if p.wantsSettings(name) && !p.Watched && !named[name.Place()] && p.initialize(name) {
			named[name.Place()] = true
		}
	}
	before, assigned := len(p.names), map[place]bool{}
	for _, value := range p.News {
		statement, field := value.Parent(), find.AssignedTo(value)
		if !field.Valid() || !isInBlock(statement) || value.IsNil() || !p.wantsSettings(value) {
			continue
		}
		pool := field.At(field.Node().(*ast.SelectorExpr).X)
		target := find.RootOf(pool)
		if !named[target] && (before == 0 || p.isPool(target)) && isPlain(pool) && p.isUnused(pool) && !hasMember(pool, "Name") && !hasMember(pool, "Size") {
			for _, s := range p.settings(value, target) {
				p.addLine(statement, pool.Text()+"."+s.field+" = "+s.value)
			}
			assigned[target] = true
		}
	}
	for _, pool := range p.Declared {
		if !p.Watched && !named[pool.Place()] && !assigned[pool.Place()] {
			p.addToOwners(pool)
		}
	}
}

// mostSizes is the number of literals of one struct above which they get only the
// pool's Name. A Size would add three more lines to each.
const mostSizes = 2

// addToOwners adds the pool in a field to the literals of its struct.
func (p *planner) addToOwners(field node) {
	literals := map[place]find.Owner{}
	for _, o := range p.Owners {
		isVisible := o.Field.Exported() || o.Field.Pkg().Path() == o.Literal.File.Pkg.PkgPath
		if o.Literal.File.PlaceOf(o.Field) == field.Place() && isVisible && p.wantsSettings(o.Literal) && find.IsSyncPool(o.Field.Type()) {
			literals[o.Literal.Place()] = o
		}
	}
	for _, o := range slices.SortedFunc(maps.Values(literals), func(a, b find.Owner) int { return find.ByPosition(a.Literal, b.Literal) }) {
		all := []setting{p.name(o.Literal, field.Place())}
		if len(literals) <= mostSizes {
			all = p.settings(o.Literal, field.Place())
		}
		p.addKeys(o.Literal, []setting{{o.Field.Name(), p.poolType(o.Literal) + braced(all)}})
	}
}

// wantsSettings leaves out what tests make for themselves, and files that must not change.
func (p *planner) wantsSettings(at node) bool {
	return at.File.WhyNotEditable() == "" && (!at.File.IsTest() || p.IsInTests())
}

func (p *planner) isPool(target place) bool {
	return slices.ContainsFunc(p.Pools, func(pool find.Pool) bool { return pool.At.Place() == target })
}

// isUnused reports whether a pool is still being set up at its place. The settings must come
// before its first use, and New need not. That holds in an init function, and for a variable that
// the function has just made, if no earlier statement there may have used the pool.
func (p *planner) isUnused(pool node) bool {
	function, _ := pool.Function()
	root := pool
	for inner, ok := root.FirstChild(); ok; inner, ok = root.FirstChild() {
		root = node{Cursor: inner, File: pool.File}
	}
	v, ok := root.Object().(*types.Var)
	decl, isDeclared := source.Is[*ast.FuncDecl](function)
	isInit := isDeclared && decl.Recv == nil && decl.Name.Name == "init"
	if !isInit && (!ok || v.Kind() != types.LocalVar && v.Kind() != types.ResultVar || v.Pos() < function.Node().Pos()) {
		return false
	}
	for n := range function.Inside() {
		if n.Node().Pos() >= pool.Node().Pos() {
			break
		}
		to := find.AssignedTo(n)
		if find.IsGet(n) || find.IsPut(n) || n.ParentEdgeKind() == edge.RangeStmt_Value && n.Object() == root.Object() || to.Valid() && to.Object() == root.Object() && !isMade(n) {
			return false
		}
	}
	return true
}

// isMade reports whether n is a literal, its address, or a call of new or make.
func isMade(n node) bool {
	if address, ok := source.Is[*ast.UnaryExpr](n); ok {
		n = n.At(address.X)
	}
	_, isLiteral := source.Is[*ast.CompositeLit](n)
	return isLiteral || n.Builtin() == "new" || n.Builtin() == "make"
}

// isPlain reports whether an expression can be written twice.
func isPlain(n node) bool {
	for inner := range n.Inside() {
		switch inner.Node().(type) {
		case *ast.CallExpr, *ast.UnaryExpr:
			return false
		}
	}
	return true
}

// settings returns those of a pool that is made at a place, and stored in target.
func (p *planner) settings(at node, target place) []setting {
	all := []setting{p.name(at, target)}
	if size := p.size(at); size != "" {
		all, p.Sized = append(all, setting{"Size", size}), true
	}
	return all
}

func (p *planner) name(at node, target place) setting {
	name := find.NameAt(at)
	for _, pool := range p.Pools {
		isTarget := func(declared node) bool { return declared.Place() == target && find.NameAt(declared) == pool.Name }
		if len(p.Pools) == 1 || slices.ContainsFunc(p.Declared, isTarget) {
			name = pool.Name
		}
	}
	p.names = append(p.names, name)
	return setting{"Name", strconv.Quote(name)}
}

// initialize gives a value to a variable that has none, and reports whether it could.
//
//	var p sync.Pool    →    var p = repool.Pool[*T]{Name: "p"}
func (p *planner) initialize(name node) bool {
	spec, ok := source.Is[*ast.ValueSpec](name.Parent())
	if !ok || spec.Values != nil {
		return false
	}
	if find.SplitMention(name.Parent()).Valid() && find.IsPool(name.Type()) {
		for i := range p.splits {
			if p.splits[i].name == name {
				p.splits[i].settings = braced(p.settings(name, name.Place()))
			}
		}
		return true
	}
	typ := name.Parent().At(spec.Type)
	array, isArray := name.Type().Underlying().(*types.Array)
	switch {
	case len(spec.Names) > 1:
		return false
	case find.IsPool(name.Type()):
		p.before(typ, "= ")
		p.after(typ, braced(p.settings(name, name.Place())))
	case isArray && find.IsPool(array.Elem()):
		// An init function would come too late for the package's other variables.
		all := source.FirstFree("all", func(word string) bool { return typ.File.Lookup(word, typ.Node().Pos()) != nil })
		i := source.FirstFree("i", func(word string) bool { return typ.File.Lookup(word, typ.Node().Pos()) != nil })
		loop := fmt.Sprintf(") {\n\tfor %s := range %s {", i, all)
		for _, s := range p.settings(name, name.Place()) {
			loop += fmt.Sprintf("\n\t\t%s[%s].%s = %s", all, i, s.field, s.value)
		}
		p.before(typ, "= func() ("+all+" ")
		p.after(typ, loop+"\n\t}\n\treturn\n}()")
	default:
		return false
	}
	return true
}
