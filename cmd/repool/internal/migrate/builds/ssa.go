package builds

import (
	"go/ast"
	"go/token"
	"go/types"

	"golang.org/x/tools/go/ssa"
	"golang.org/x/tools/go/ssa/ssautil"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Code is the SSA form of the user's packages in one build. Those of other modules are
// there too, but have no bodies until they are built.
type Code struct {
	Program   *gocmd.Program
	Functions []*ssa.Function // with the literals in them

	refs  map[ast.Expr]*ssa.DebugRef
	calls map[token.Pos][]ssa.CallInstruction // by their callee
}

// CodeOf returns the code of the build that a file was read in.
func (s *Source) CodeOf(f *source.File) *Code {
	if s.codes[f.Program] == nil {
		s.codes[f.Program] = newCode(f.Program, s.Files)
	}
	return s.codes[f.Program]
}

// DropCode frees the SSA form, which is large. CodeOf would make it again.
func (s *Source) DropCode() { clear(s.codes) }

func newCode(program *gocmd.Program, files []*source.File) *Code {
	c := &Code{Program: program, refs: map[ast.Expr]*ssa.DebugRef{}, calls: map[token.Pos][]ssa.CallInstruction{}}
	all, _ := ssautil.AllPackages(program.Packages, 0)
	seen := map[*ssa.Package]bool{nil: true} // one that does not compile is nil
	for _, f := range files {
		pkg := all.Package(f.Pkg.Types)
		if f.Program != program || seen[pkg] {
			continue
		}
		seen[pkg] = true
		pkg.SetDebugMode(true) // which ties values to expressions
		pkg.Build()
		c.add(pkg.Func("init"))
		for _, object := range f.Pkg.TypesInfo.Defs {
			if declared, ok := object.(*types.Func); ok {
				c.add(all.FuncValue(declared))
			}
		}
	}
	return c
}

func (c *Code) add(f *ssa.Function) {
	if f == nil { // a method of an interface
		return
	}
	c.Functions = append(c.Functions, f)
	for _, b := range f.Blocks {
		for _, instr := range b.Instrs {
			if ref, ok := instr.(*ssa.DebugRef); ok && !ref.IsAddr {
				c.refs[ref.Expr] = ref
			}
			if call, ok := instr.(ssa.CallInstruction); ok && call.Common().StaticCallee() != nil {
				callee := call.Common().StaticCallee().Pos() // which its instances, and its copy in tests, share
				c.calls[callee] = append(c.calls[callee], call)
			}
		}
	}
	for _, literal := range f.AnonFuncs {
		c.add(literal)
	}
}

// CallsOf returns the user's calls that name a function.
func (c *Code) CallsOf(f *ssa.Function) []ssa.CallInstruction { return c.calls[f.Pos()] }

// At returns the value of an expression, and the block that has it there. They are nil for
// a constant, for the word nil, and in code that cannot be reached.
func (c *Code) At(n source.Node) (ssa.Value, *ssa.BasicBlock) {
	e, _ := source.Is[ast.Expr](n)
	if ref := c.refs[ast.Unparen(e)]; ref != nil {
		return ref.X, ref.Block()
	}
	return nil, nil
}
