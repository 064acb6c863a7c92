// Package escape proves that some memory is dead when the function that made it
// returns. Whatever it does not know escapes.
//
// It follows every value that may lead to the memory, through SSA form and into
// the functions that are called, the standard library's too. For each value it knows
// the path to the memory, so that other fields of a struct are not confused with it.
// It pays no attention to the order of instructions, which errs on the safe side.
//
// It trusts only what contracts.go lists.
package escape

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// An Analyzer answers questions about one program. It builds a package's SSA form
// only when it first needs it.
type Analyzer struct {
	program  *gocmd.Program
	ssa      *ssa.Program
	packages map[*types.Package]*packages.Package
	kept     map[*ssa.Function]*Escape // how a Read or Write keeps its argument, or nil
}

// New returns an Analyzer of program.
func New(program *gocmd.Program) *Analyzer {
	a := &Analyzer{program: program, ssa: ssa.NewProgram(program.Fset, ssa.InstantiateGenerics),
		packages: map[*types.Package]*packages.Package{}, kept: map[*ssa.Function]*Escape{}}
	for _, pkg := range program.Packages {
		a.packages[pkg.Types] = pkg
		if pkg.IllTyped {
			a.ssa.CreatePackage(pkg.Types, nil, nil, pkg.ForTest == "") // its functions have no bodies
		} else {
			a.ssa.CreatePackage(pkg.Types, pkg.Syntax, pkg.TypesInfo, pkg.ForTest == "").SetDebugMode(!gocmd.IsStandard(pkg))
		}
	}
	return a
}

// A Way is how memory escapes. The surer ones come first.
type Way int

const (
	Returned  Way = iota
	Stored        // in a field, an element or a variable that outlives the call
	Sent          // on a channel
	Spawned       // given to a goroutine
	Kept          // by a Read or Write that breaks its contract
	Deferred      // used by a call that was deferred before it was made
	Panicked      // the value of a panic
	Unsafe        // converted to an unsafe.Pointer
	Passed        // to code that cannot be seen
	Untracked     // the analysis gave up
)

// An Escape is one way in which the memory may outlive the call.
type Escape struct {
	Way  Way
	Pos  token.Pos
	Name string // of the field, variable or function, if it has one

	Field *types.Var // that the memory is stored in, or nil

	// Through is the function that was called with the memory, if it escapes inside that call.
	Through    string
	ThroughPos token.Pos
}

// A Use is a method that is called on a bytes.Buffer.
type Use struct {
	Method string
	Pos    token.Pos
	call   ssa.Instruction // nil if it may be called at any time
}

// An Assertion tests the type of an interface that may hold a bytes.Buffer.
type Assertion struct {
	Type types.Type
	Pos  token.Pos
}

// A Result is all that happens to some memory.
type Result struct {
	Escape     *Escape // nil if the memory is dead when the function returns
	Uses       []Use
	Assertions []Assertion

	origin ssa.Value
	values []ssa.Value // those of the origin's function that may lead to the memory
	defers bool        // a call that the function defers has it
}

// Slice follows the array of a make, or what any other expression points to.
func (a *Analyzer) Slice(pkg *packages.Package, file *ast.File, e ast.Expr) Result {
	return a.follow(pkg, a.valueOf(pkg, file, e), false)
}

// Buffer follows a bytes.Buffer. Its argument is the name in the declaration of a
// variable of that type, or an expression that makes a pointer to one.
func (a *Analyzer) Buffer(pkg *packages.Package, file *ast.File, e ast.Expr) Result {
	return a.follow(pkg, a.valueOf(pkg, file, e), true)
}

func (a *Analyzer) follow(pkg *packages.Package, v ssa.Value, isBuffer bool) Result {
	if _, ok := v.(ssa.Instruction); !ok {
		return Result{Escape: &Escape{Way: Untracked}}
	}
	t := a.track(pkg, v, isBuffer)
	r := Result{Uses: t.uses, Assertions: t.assertions, origin: v, defers: t.defers, Escape: t.surest()}
	for f := range t.known {
		if f.value.Parent() == v.Parent() {
			r.values = append(r.values, f.value)
		}
	}
	return r
}

// valueOf returns the value of an expression, or the address of a variable that
// an identifier declares. It returns nil if there is none.
func (a *Analyzer) valueOf(pkg *packages.Package, file *ast.File, e ast.Expr) ssa.Value {
	if pkg.IllTyped {
		return nil
	}
	built := a.ssa.Package(pkg.Types)
	built.Build()
	path, _ := astutil.PathEnclosingInterval(file, e.Pos(), e.End())
	outermost := built.Func("init")
	if decl, ok := path[max(len(path)-2, 0)].(*ast.FuncDecl); ok {
		outermost = a.ssa.FuncValue(pkg.TypesInfo.Defs[decl.Name].(*types.Func))
	}
	_, declares := e.(*ast.Ident)
	for todo := []*ssa.Function{outermost}; len(todo) > 0 && todo[0] != nil; todo = append(todo[1:], todo[0].AnonFuncs...) {
		for _, block := range todo[0].Blocks {
			for _, instr := range block.Instrs {
				if alloc, ok := instr.(*ssa.Alloc); ok && declares && alloc.Pos() == e.Pos() {
					return alloc
				}
				if ref, ok := instr.(*ssa.DebugRef); ok && !declares && ref.Expr == ast.Unparen(e) {
					return ref.X
				}
			}
		}
	}
	return nil
}

// surest returns the escape that explains most, or nil.
func (t *tracker) surest() *Escape {
	if len(t.escapes) == 0 {
		return nil
	}
	return new(slices.MinFunc(t.escapes, func(a, b Escape) int { return cmp.Compare(a.Way, b.Way) }))
}
