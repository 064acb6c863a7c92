// Package lifetime says who can reach some memory, and until when. It reads the whole
// build: the user's modules, their tests, their dependencies and the standard library.
//
// Two searches over SSA form answer every question, and each calls on the other.
//
//   - Forward (follow.go), it finds every value that may lead to the memory. For each it
//     knows the path to the memory, so other fields of a struct are not confused with it.
//   - Backward (trace.go), it finds where a value comes from. That tells which functions
//     a call through an interface or a func value can reach, and which object a store changes.
//
// Both enter the functions that are called, in a frame for each chain of calls. So what
// one caller gives to io.Copy is not confused with what another gives. Neither pays
// attention to the order of instructions, which errs on the safe side.
//
// Two invariants make the answers proofs:
//
//  1. Forward, an instruction that is not on the list in follow.go lets the memory escape.
//  2. Backward, a source that is not on the list in trace.go is unknown. The answer then
//     grows coarser: all that is ever stored in the field, or else every type in the build.
//
// Only two things are trusted. One is package contract. The other is that unsafe and
// reflect do not write to an unexported field whose address is never taken, and do not use
// the spare capacity of a slice that they find in a struct.
//
// A library has callers that are not in the build, and so has code that other platforms
// mention. That code is called unseen. It is taken to keep the contracts of package io,
// and to keep all else that it is given.
package lifetime

import (
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"sync"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// A Program answers questions about one build. It builds the SSA form at the first.
type Program struct{ index func() *index }

// New returns the Program of loaded source.
func New(loaded *gocmd.Program) *Program {
	return &Program{sync.OnceValue(func() *index { return newIndex(loaded) })}
}

// A Fate is all that may become of some memory. After an Escape, the rest is not complete.
type Fate struct {
	Escape *Escape

	Written   token.Pos // where it may be changed
	Compared  token.Pos // where its address is compared with another
	NilTested token.Pos // where a nil in its place would make a difference
	Extended  token.Pos // where the capacity of a slice of it makes a difference
	Regrown   token.Pos // where the only slice of it is appended to, and replaced by the result
	HandedOut bool      // unseen code may get it

	Streams []Stream   // the Read and Write methods that a handle or a call lends it to
	Tests   []TypeTest // of interfaces that hold it
	Uses    []Use      // of a handle

	runs []*tracker // one for each variant of the package, and each instance of a generic function
}

// A Stream is a Read or a Write method.
type Stream struct {
	Method   string
	Receiver types.Type // nil in unseen code
}

// A TypeTest is a type assertion, or a case of a type switch.
type TypeTest struct {
	Type types.Type
	Pos  token.Pos
}

// A Use is a call of a method of a handle.
type Use struct {
	Method string
	Pos    token.Pos
	moment
}

// InCall follows the memory that n makes, and takes it to escape if it may outlive the
// call of n's function. n is a call, a literal, or the name that declares a variable.
func (p *Program) InCall(n ast.Node) Fate { return p.follow(n, question{}) }

// HandleInCall is InCall for a value that is used only through its methods. Those are
// not read: h says what they do, and the Fate lists their calls.
func (p *Program) HandleInCall(n ast.Node, h *contract.Handle) Fate {
	return p.follow(n, question{handle: h})
}

// InCaller is InCall for memory that is released when a caller of n's function has returned,
// and has run what it deferred. The calls lead from that caller to n's function, innermost
// first. With none, the caller is n's function itself. The handle may be nil.
func (p *Program) InCaller(n ast.Node, calls []*ast.CallExpr, h *contract.Handle) Fate {
	if len(calls) == 0 {
		return p.follow(n, question{handle: h, isLast: true})
	}
	x := p.index()
	return p.ask(x.valuesAt(calls[len(calls)-1]), question{handle: h, isLast: true}, func(t *tracker, v at) {
		for i := len(calls) - 1; i >= 0 && v.Value != nil; i-- {
			next := n
			if i > 0 {
				next = calls[i-1]
			}
			t.chain = append(t.chain, v.Value.(ssa.Instruction))
			v = t.valueIn(siteOf(v.Value.(*ssa.Call), v.frame), next)
		}
		if v.Value == nil {
			t.escape(nil, token.NoPos, Escape{Way: Untracked})
		} else {
			t.begin(v)
		}
	})
}

// ForEver follows the memory that n makes into callers, variables and goroutines too. It
// escapes only where it cannot be followed. The handle may be nil. The elements that a literal
// is made with do not count as written.
func (p *Program) ForEver(n ast.Node, h *contract.Handle) Fate {
	fillsLiteral := func(instr ssa.Instruction) bool {
		_, isLiteral := n.(*ast.CompositeLit)
		_, hasResult := instr.(ssa.Value)
		return isLiteral && !hasResult && n.Pos() < instr.Pos() && instr.Pos() < n.End()
	}
	return p.follow(n, question{forEver: true, handle: h, cut: fillsLiteral})
}

// Capacity is ForEver for a question about the capacity of a slice, and about nothing else.
// So where it cannot follow an object that the slice is stored in, it goes on from every
// place that loads such a field or such an element.
func (p *Program) Capacity(n ast.Node) Fate {
	fate := p.ForEver(n, nil)
	if fate.Escape != nil && !fate.Extended.IsValid() {
		fate = p.follow(n, question{forEver: true, byType: true})
	}
	return fate
}

func (p *Program) follow(n ast.Node, q question) Fate {
	return p.ask(p.index().valuesAt(n), q, (*tracker).begin)
}

// Lent follows a slice that a call lends to the Read or Write method of its argument i.
// A receiver is argument 0. The slice escapes if that method may keep it.
func (p *Program) Lent(call *ast.CallExpr, i int, method string) Fate {
	return p.ask(p.index().valuesAt(call), question{}, func(t *tracker, v at) {
		t.origin = v
		c := siteOf(v.Value.(*ssa.Call), v.frame)
		stream, _ := c.argument(i)
		t.lend(c.implied(stream, method))
	})
}

// ask runs one search from each of the values, and adds up what they find.
func (p *Program) ask(values []ssa.Value, q question, begin func(*tracker, at)) (fate Fate) {
	if len(values) == 0 {
		return Fate{Escape: &Escape{Way: Untracked}}
	}
	for _, v := range values {
		s := newSearch(p.index())
		start := &frame{fn: v.Parent()}
		t := s.newTracker(q, start, &fate)
		begin(t, at{v, start})
		t.run()
		fate.runs, fate.HandedOut = append(fate.runs, t), fate.HandedOut || t.handedOut
	}
	return fate
}

// Reflected returns where a value whose type matches may come to package reflect, or to
// a function that prints it. The Way is then Reflected. It is another if an interface that
// holds such a value cannot be followed, and the result is nil if none gets there.
//
// matches is asked about each type that is put in an interface. See [Holds].
func (p *Program) Reflected(matches func(types.Type) bool) *Escape {
	var fate Fate
	s := newSearch(p.index())
	for _, boxes := range s.boxes {
		if !matches(boxes[0].X.Type()) {
			continue
		}
		for _, box := range boxes {
			if s.steps > preciseSteps { // what it has learned is not worth its memory
				s = newSearch(p.index())
			}
			t := s.newTracker(question{forEver: true, boxOnly: true}, nil, &fate)
			t.origin = at{box, s.sharedFrame(box.Parent())}
			t.add(t.origin, s.prepend(step{kind: viaInterface, typ: box.X.Type()}, nil))
			if t.run(); fate.Escape != nil && fate.Escape.Way == Reflected {
				return fate.Escape
			}
		}
	}
	return fate.Escape
}

// TypeTests returns the type assertions that would have another answer if some files, and only
// those, had another type in place of each that matches.
func (p *Program) TypeTests(matches func(types.Type) bool, inFiles func(token.Pos) bool) (tests []TypeTest) {
	x := p.index()
	changes := func(instr ssa.Instruction) bool { // any file may have given a generic function its types
		return inFiles(instr.Pos()) || inFiles(instr.Parent().Pos()) || instr.Parent().TypeArgs() != nil || instr.Parent().Synthetic == "package initializer" && x.isOwn(instr.Parent().Pkg.Pkg)
	}
	var changed []ssa.Value
	for _, boxes := range x.boxes {
		for _, box := range boxes {
			if changes(box) && matches(box.X.Type()) {
				changed = append(changed, box)
			}
		}
	}
	for _, test := range x.typeTests {
		if !matches(test.AssertedType) || changed == nil && !changes(test) {
			continue
		}
		s := newSearch(x)
		from := s.trace(at{test.X, s.sharedFrame(test.Parent())})
		if from.unknown || from.unseen || changes(test) || slices.ContainsFunc(from.sources, func(box at) bool { return slices.Contains(changed, box.Value) }) {
			tests = append(tests, TypeTest{test.AssertedType, test.Pos()})
		}
	}
	return tests
}
