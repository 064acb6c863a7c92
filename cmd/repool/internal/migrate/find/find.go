// Package find takes stock of the sync.Pools in the user's modules.
//
// Each mention of the type sync.Pool will get a type argument. Two mentions must
// get the same one if a pool passes between them, or a value from one pool to the
// other. So the search joins places in the source into groups, as type inference
// does, and a group moves or stays as a whole. It works on syntax, because every
// use has to be edited, and by place, so that all builds add to the same groups.
//
// follow.go and values.go list the uses of a pool that are allowed, and any other is an
// obstacle. shapes.go and reflection.go look for code that could tell the new type from the
// old one through the struct that has it.
package find

import (
	"cmp"
	"context"
	"fmt"
	"go/ast"
	"go/types"
	"maps"
	"slices"
	"sync"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

type (
	node  = source.Node
	place = source.Place
)

// A Group is pools that must hold the same type, and all that is done with them.
// What several builds have is listed once for each.
type Group struct {
	Pools []Pool // never empty

	Mentions  []node // of the type sync.Pool
	Declared  []node // the names of the variables and fields that hold pools, or lead to them
	Literals  []node // of a pool, and calls of new
	Owners    []Owner
	Blanks    []node // what makes a pool that has no New
	News      []node // the values that New is given
	Makers    []*Maker
	Gets      []node // the calls
	Variables []*Variable
	Sources   []node // what is Put, made by New, or assigned to a Variable

	// Obstacles are why the group must stay, as in "it is kept in an interface (a.go:12)".
	Obstacles []string

	// Neglected is one of Blanks that nothing seems to give a New later. It may not be Valid.
	Neglected node

	// Watched is set if code may compare a struct that has the pool, or test it for zero.
	Watched bool

	isExported bool // other modules can reach a struct that has it
	names      []name
}

// Values returns the expressions that have type any now, and will have the pool's type.
func (g *Group) Values() []node {
	all := slices.Clone(g.Gets)
	for _, v := range g.Variables {
		all = append(all, v.Reads...)
	}
	return all
}

// A Pool is what a user calls one: a package variable or a field, or else the
// function that makes it. An array or a map of pools is one Pool.
type Pool struct {
	Name string
	At   node
}

// An Owner is a literal of a struct that leaves out the pool in one of its fields.
type Owner struct {
	Literal node // or a call of new
	Field   *types.Var
}

// An Inventory is the pools of the user's modules.
type Inventory struct {
	Groups []*Group
	Source *builds.Source

	Lengths   map[*types.Array]node // as they are written
	Storage   map[place]bool        // fields that some literal makes a slice for
	Finalized []node                // values that are given a finalizer or a cleanup

	TypeArguments []TypeArgument
}

// A TypeArgument is one that a generic function or type is given.
type TypeArgument struct {
	At   node // the generic's name
	Type types.Type
}

// Pools reads the other builds that may use a pool, and returns the inventory.
func Pools(ctx context.Context, source *builds.Source) (*Inventory, error) {
	s := &search{
		Inventory: Inventory{Source: source, Lengths: map[*types.Array]node{}, Storage: map[place]bool{}},
		parents:   map[place]place{}, leads: map[types.Type]bool{}, methods: map[string][]method{},
		functions: map[place]node{}, references: map[place][]node{}, variables: map[types.Object]*Variable{},
		packages: map[*types.Package]bool{}, shapes: map[string]*shape{}, abstract: map[string]bool{},
	}
	for done, more := 0, true; more; {
		s.scan(source.Files[done:])
		done, s.Groups = len(source.Files), s.groups()
		var err error
		more, err = source.ReadMore(ctx, func(u *builds.Unread) bool {
			return !u.Outside && u.Imports["sync"] && u.Words["Pool"] || slices.ContainsFunc(s.Groups, func(g *Group) bool { return g.mayBeUsedIn(u) })
		})
		if err != nil {
			return nil, err
		}
	}
	drains, boxes, program := s.findDrains(), sync.OnceValue(s.findBoxes), lifetime.New(withoutTests(source.Program))
	for _, g := range s.Groups {
		if i := slices.IndexFunc(source.Unread, g.mayBeUsedIn); i >= 0 {
			g.Obstacles = slices.Insert(g.Obstacles, 0, unreadObstacle(source.Unread[i]))
		}
		s.checkDrains(g, drains)
		if len(g.Obstacles) == 0 && len(g.fields()) > 0 {
			s.checkBoxes(g, boxes(), program)
		}
		g.Neglected = s.findNeglected(g)
	}
	return &s.Inventory, nil
}

// A search collects facts about places, and learns which places belong together.
type search struct {
	Inventory
	parents map[place]place // a union-find forest
	facts   []fact

	leads          map[types.Type]bool // the answers of leadsToPool
	methods        map[string][]method // those with a pool in their signature
	functions      map[place]node      // the declarations, by their names
	references     map[place][]node    // to functions
	variables      map[types.Object]*Variable
	packages       map[*types.Package]bool // whose API has been searched
	shapes         map[string]*shape
	abstract       map[string]bool // the names of the methods of the user's interfaces
	collections    []node          // the calls that run one
	printedInTests []node
}

// A fact is added to its group once all the joins are known.
type fact struct {
	about place
	add   func(*Group)
}

func (s *search) note(about place, add func(*Group)) { s.facts = append(s.facts, fact{about, add}) }

// block notes why a group must stay, and the line that shows it.
func (s *search) block(about place, at node, format string, args ...any) {
	why := fmt.Sprintf("%s (%s)", fmt.Sprintf(format, args...), at)
	s.note(about, func(g *Group) { g.Obstacles = append(g.Obstacles, why) })
}

func (s *search) root(p place) place {
	parent, ok := s.parents[p]
	if !ok {
		return p
	}
	s.parents[p] = s.root(parent)
	return s.parents[p]
}

func (s *search) join(a, b place) {
	if a, b = s.root(a), s.root(b); a != b {
		s.parents[a] = b
	}
}

func (s *search) scan(files []*source.File) {
	for _, f := range files { // first what other files may refer to
		for n := range f.Root().Inside() {
			s.index(n)
		}
	}
	for _, f := range files {
		s.findExported(f)
		for n := range f.Root().Inside() {
			s.visit(n)
		}
	}
	s.joinMethods()
	s.joinShapes()
}

func (s *search) index(n node) {
	switch syntax := n.Node().(type) {
	case *ast.FuncDecl:
		s.functions[n.At(syntax.Name).Place()] = n
	case *ast.ArrayType:
		if array, ok := n.Type().(*types.Array); ok && syntax.Len != nil {
			s.Lengths[array] = n.At(syntax.Len)
		}
	case *ast.InterfaceType:
		if t, ok := n.Type().(*types.Interface); ok {
			for m := range t.Methods() {
				s.abstract[m.Name()] = true
			}
		}
	case *ast.KeyValueExpr:
		if n.At(syntax.Value).Builtin() == "make" {
			s.Storage[RootOf(n.At(syntax.Key))] = true
		}
	case *ast.Ident:
		if f, ok := n.Info().Uses[syntax].(*types.Func); ok && f.Pkg() != nil {
			s.references[n.File.PlaceOf(f)] = append(s.references[n.File.PlaceOf(f)], n)
		}
	}
}

func (s *search) visit(n node) {
	switch syntax := n.Node().(type) {
	case *ast.Ident:
		s.noteIdent(n, syntax)
	case *ast.StructType:
		s.checkEmbedding(n)
		s.noteStruct(n)
	case *ast.SelectorExpr:
		s.noteSelector(n, syntax)
	case *ast.CompositeLit:
		s.noteLiteral(n, syntax)
	case *ast.CallExpr:
		s.noteCall(n, syntax)
	}
	if _, ok := source.Is[ast.Expr](n); ok {
		s.follow(n)
	}
}

func (s *search) noteIdent(n node, id *ast.Ident) {
	if v, ok := n.Info().Defs[id].(*types.Var); ok {
		s.noteVariable(n, v)
	}
	s.noteInstance(n, id)
	if slices.Contains(syncMembers, id.Name) && isMember(n.Object(), id.Name) && n.ParentEdgeKind() != edge.SelectorExpr_Sel && !isKeyOfPool(n) {
		// From Go 1.27 on, the literal of a struct may set a field of one that it embeds.
		for _, e := range embeddedPools(n.Parent().Parent().Type(), 1, map[types.Type]bool{}) {
			s.block(n.File.PlaceOf(e.field), n, "its %s is set by a promoted name", id.Name)
		}
	}
}

// groups returns the groups that have a pool of the user's, in the order of the source.
func (s *search) groups() []*Group {
	byRoot := map[place]*Group{}
	for _, f := range s.facts {
		root := s.root(f.about)
		if byRoot[root] == nil {
			byRoot[root] = new(Group)
		}
		f.add(byRoot[root])
	}
	all := slices.DeleteFunc(slices.Collect(maps.Values(byRoot)), func(g *Group) bool { return len(g.Mentions) == 0 })
	for _, g := range all {
		g.Pools = g.findPools()
	}
	slices.SortFunc(all, func(a, b *Group) int { return ByPosition(a.Pools[0].At, b.Pools[0].At) })
	return all
}

// ByPosition orders nodes by their files, and within those.
func ByPosition(a, b node) int {
	return cmp.Or(cmp.Compare(a.File.Name, b.File.Name), cmp.Compare(a.Place().Start, b.Place().Start))
}
