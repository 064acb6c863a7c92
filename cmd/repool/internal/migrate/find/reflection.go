package find

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"path/filepath"
	"regexp"
	"slices"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/packages"
	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/builds"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A box is a type whose values the user's code puts in an interface, or lets generic code put there.
type box struct {
	file      *source.File
	pos       token.Pos
	typ       types.Type
	isGeneric bool
}

// findBoxes leaves out the values that only pass through a pool, and are asserted as they leave it.
func (s *search) findBoxes() (all []box) {
	pooled := map[ssa.Value]bool{}
	for _, g := range s.Groups {
		if len(g.Obstacles) == 0 && !slices.ContainsFunc(g.Values(), g.letsOut) {
			for _, value := range g.Sources {
				v, _ := s.Source.CodeOf(value.File).At(value)
				pooled[v] = true
			}
		}
	}
	isHarmless := func(boxing *ssa.MakeInterface) bool {
		return pooled[boxing.X] && isPooled(boxing) || isFinalized(boxing)
	}
	files := map[string]*source.File{}
	codes := map[*builds.Code]*source.File{}
	for _, f := range slices.Backward(s.Source.Files) { // so that the user's own build wins
		files[f.Name], codes[s.Source.CodeOf(f)] = f, f
	}
	for code, first := range codes {
		for _, function := range code.Functions {
			file := cmp.Or(files[first.Fset.Position(function.Pos()).Filename], first) // variables' initial values have no place
			for _, b := range function.Blocks {
				for _, instr := range b.Instrs {
					if boxing, ok := instr.(*ssa.MakeInterface); ok && file.Program == code.Program && !isHarmless(boxing) {
						all = append(all, box{file, function.Pos(), boxing.X.Type(), false})
					}
				}
			}
		}
	}
	for _, argument := range s.TypeArguments {
		all = append(all, box{argument.At.File, argument.At.Node().Pos(), argument.Type, true})
	}
	slices.SortStableFunc(all, func(a, b box) int { return cmp.Or(cmp.Compare(a.file.Name, b.file.Name), cmp.Compare(a.pos, b.pos)) })
	return all
}

// letsOut reports whether what Get returns may go on as an interface.
func (g *Group) letsOut(value node) bool {
	parent, field, _ := value.Up()
	if to := AssignedTo(value); to.Valid() {
		return !slices.ContainsFunc(g.Variables, func(v *Variable) bool { return v.Name.Object() == to.Object() })
	}
	if assertion, ok := source.Is[*ast.TypeAssertExpr](parent); ok {
		return assertion.Type == nil || types.IsInterface(parent.Type())
	}
	return !IsPut(parent) && field != edge.BinaryExpr_X && field != edge.BinaryExpr_Y
}

// isPooled reports whether an interface goes straight into a Put, or out of a New.
func isPooled(boxing *ssa.MakeInterface) bool {
	return boxing.X.Referrers() != nil && !slices.ContainsFunc(*boxing.Referrers(), func(use ssa.Instruction) bool {
		switch use := use.(type) {
		case *ssa.DebugRef, *ssa.TypeAssert:
			return false
		case *ssa.Phi: // a Variable, if this is the only place that the value goes to
			return slices.ContainsFunc(*boxing.X.Referrers(), func(other ssa.Instruction) bool {
				_, isBox := other.(*ssa.MakeInterface)
				return isBox && other != boxing
			})
		case *ssa.Return:
			return use.Parent().Parent() == nil // a declared function may have other callers
		}
		return !isCallOf(use, "(*sync.Pool).Put")
	})
}

// isFinalized reports whether an interface is made only to tell the collector of its value.
func isFinalized(boxing *ssa.MakeInterface) bool {
	return !slices.ContainsFunc(*boxing.Referrers(), func(use ssa.Instruction) bool {
		_, isRef := use.(*ssa.DebugRef)
		return !isRef && !isCallOf(use, "runtime.SetFinalizer", "runtime.KeepAlive")
	})
}

func isCallOf(instr ssa.Instruction, names ...string) bool {
	call, ok := instr.(ssa.CallInstruction)
	return ok && call.Common().StaticCallee() != nil && slices.Contains(names, call.Common().StaticCallee().String())
}

// checkBoxes blocks a group whose change of type could be seen through an interface that holds
// its struct. If only its settings could be, it marks the group as Watched. A pool that is in
// an interface itself has been blocked already.
func (s *search) checkBoxes(g *Group, boxes []box, program *lifetime.Program) {
	const shown = "its struct may be printed, encoded or given to package reflect"
	own, fields := s.Source.Files[0], g.fields()
	obstruct := func(f *source.File, pos token.Pos, why string) {
		if at := f.Fset.Position(pos); at.IsValid() {
			why += fmt.Sprintf(" (%s:%d)", filepath.Base(at.Filename), at.Line)
		}
		g.Obstacles = append(g.Obstacles, why)
	}
	for _, argument := range s.printedInTests {
		if (holder{argument.File, fields}).shows(argument.Type()) {
			obstruct(argument.File, argument.Node().Pos(), shown)
			return
		}
	}
	isShown := false
	for _, b := range boxes {
		h := holder{b.file, fields}
		if !b.isGeneric && slices.ContainsFunc(embeddedPools(b.typ, 1, map[types.Type]bool{}), func(e embedding) bool { return h.isField(e.field) }) {
			obstruct(b.file, b.pos, "it is embedded in a value that is put in an interface, which would have other methods")
			return
		}
		g.Watched = g.Watched || h.reaches(b.typ)
		if b.file.IsTest() || !h.shows(b.typ) {
			continue
		}
		if b.file.Program != own.Program { // which is the only one that lifetime reads
			obstruct(b.file, b.pos, "its struct is put in an interface in another build, and may be printed")
			return
		}
		isShown = true
	}
	if !isShown {
		return
	}
	// An interface that cannot be followed counts as printed, with two exceptions. Other modules
	// can print an exported struct in any case. And of a private pointer, %v prints only the address.
	mayGetAway := g.isExported || !slices.ContainsFunc(g.Declared, func(name node) bool {
		v, ok := name.Info().Defs[name.Node().(*ast.Ident)].(*types.Var)
		return ok && v.IsField() && (v.Exported() || !source.IsKind[*types.Pointer](v.Type()))
	})
	if escape := program.Reflected(holder{own, fields}.shows); escape != nil && (escape.Way == lifetime.Reflected || !mayGetAway) {
		obstruct(own, escape.Pos, shown)
	}
}

// notePrinting notes what a test prints, encodes or reflects on by itself. What it hands to
// its log or to a library of assertions is printed only as it fails, and Watched keeps the
// results of its comparisons. So nothing else in a test is followed.
func (s *search) notePrinting(n node, call *ast.CallExpr) {
	if callee := calleeOf(n); n.File.IsTest() && printing.MatchString(callee) && callee != "reflect.DeepEqual" && callee != "fmt.Errorf" {
		for _, argument := range call.Args {
			s.printedInTests = append(s.printedInTests, n.At(argument))
		}
	}
}

var printing = regexp.MustCompile(`^(\(\*?)?(fmt|reflect|encoding/[\w/]+)\.`)

// withoutTests returns the packages of a program that are there when no test is built.
func withoutTests(program *gocmd.Program) *gocmd.Program {
	plain := *program
	roots := slices.DeleteFunc(slices.Clone(program.Packages), func(p *packages.Package) bool { return p.ForTest != "" || !gocmd.IsOwn(p) })
	plain.Packages = slices.Collect(packages.Postorder(roots))
	return &plain
}

// fields returns the places of the struct fields that lead to the group's pools, by name.
func (g *Group) fields() map[string][]place {
	fields := map[string][]place{}
	for _, name := range g.Declared {
		if v, ok := name.Info().Defs[name.Node().(*ast.Ident)].(*types.Var); ok && v.IsField() {
			fields[v.Name()] = append(fields[v.Name()], name.Place())
		}
	}
	return fields
}

// A holder says which types of one build have some fields in them.
type holder struct {
	file   *source.File
	fields map[string][]place // by name
}

func (h holder) isField(v *types.Var) bool {
	return h.fields[v.Name()] != nil && slices.Contains(h.fields[v.Name()], h.file.PlaceOf(v))
}

// reaches reports whether reflection can get from a t to a field, as DeepEqual and IsZero do.
func (h holder) reaches(t types.Type) bool {
	return lifetime.Holds(t, func(t types.Type) bool {
		s, ok := t.Underlying().(*types.Struct)
		return ok && slices.ContainsFunc(slices.Collect(s.Fields()), h.isField)
	})
}

// shows reports whether a pool could be in the output for a t. Package fmt follows only the
// first pointer. An encoder follows all, but only through the fields that it may read.
func (h holder) shows(t types.Type) bool {
	type state struct {
		t                types.Type
		printed, encoded bool
	}
	seen := map[state]bool{}
	var shows func(t types.Type, printed, encoded bool) bool
	shows = func(t types.Type, printed, encoded bool) bool {
		at := state{t, printed, encoded}
		if seen[at] || !printed && !encoded {
			return false
		}
		seen[at] = true
		switch t := t.Underlying().(type) {
		case *types.Pointer:
			return shows(t.Elem(), false, encoded)
		case *types.Map:
			return shows(t.Key(), printed, encoded) || shows(t.Elem(), printed, encoded)
		case interface{ Elem() types.Type }:
			return shows(t.Elem(), printed, encoded)
		case *types.Struct:
			return slices.ContainsFunc(slices.Collect(t.Fields()), func(f *types.Var) bool {
				encoded := encoded && (f.Exported() || f.Embedded())
				return h.isField(f) && (printed || encoded) || shows(f.Type(), printed, encoded)
			})
		}
		return false
	}
	return shows(source.Deref(t), true, true)
}
