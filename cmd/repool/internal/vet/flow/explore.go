package flow

import (
	"go/token"
	"slices"
	"strconv"

	"golang.org/x/tools/go/ssa"
)

// The rations. Paths that agree in what matters to ownership may cross each
// edge a few times; two is the least that goes round a loop and comes out.
// Fuel is spent by the instruction, and ends the function whatever its shape.
const (
	plainCrossings   = 2
	poolingCrossings = 6
	fuelPerFunction  = 1 << 20
	maxInlineDepth   = 6
)

// A machine explores one function, depth first. Moving on is a call, and going
// back to the last fork undoes the changes made since.
type machine struct {
	*Result
	path

	fn      *ssa.Function
	fuel    int
	pooling bool // some path has met a pool
	crossed map[crossing]int

	values    map[ssa.Value]*node
	rebinds   []rebind
	undos     []undo
	memos     map[operation]*node
	constants map[string]*node
	globals   map[string]*node
	zero      *node

	draft draft
}

// A path is the state that belongs to no node. It is restored by assignment,
// so its slices may only be appended to.
type path struct {
	frame    *frame
	instr    ssa.Instruction
	pos      token.Pos
	defers   *deferred
	running  *ssa.Defer // the deferred call in progress
	spawned  bool       // inside a go statement that is run at once
	releases []*release
	handoffs []handoff
	settled  int // how many of handoffs have been waited for
	loans    []lentValue
	waited   bool
	lastTake token.Pos
	stores   []*node // variables set that outlive the call
	worn     []*node // inputs whose wear was set
	assumed  []*node // inputs whose truth was assumed
	entered  []*node // memory reached through inputs, and touched
	guards   []guard
}

// A guard is a branch taken for a reason that the caller does not control.
// It may be a reference count or a state, which makes a Put under it safe.
type guard struct {
	*ssa.BasicBlock
	onFailure bool // it tests for nil, as the Put on an error path is guarded
}

// A frame is the explored function, or a closure that it is running.
type frame struct {
	fn     *ssa.Function
	caller *frame
	site   ssa.Instruction
	pos    token.Pos
	depth  int
	resume func(results []*node)
}

type deferred struct {
	call
	owner *frame
	next  *deferred
}

type rebind struct {
	value ssa.Value
	old   *node
}

// A crossing is a choice at a fork, with what tells paths apart there.
type crossing struct {
	at, site           ssa.Instruction
	choice             int
	put, handoff, take token.Pos
	deferred           ssa.Instruction
}

func explore(r *Result, fn *ssa.Function) *Summary {
	if fn == fn.Prog.Package(r.pass.Pkg).Func("init") {
		return nil // tables, mostly, and nobody calls it
	}
	m := &machine{
		Result:    r,
		fn:        fn,
		fuel:      fuelPerFunction,
		crossed:   map[crossing]int{},
		values:    map[ssa.Value]*node{},
		memos:     map[operation]*node{},
		constants: map[string]*node{},
		globals:   map[string]*node{},
		zero:      &node{empty: true, state: state{truth: zero}},
	}
	for i, param := range fn.Params {
		m.values[param] = &node{origin: input, step: strconv.Itoa(i)}
	}
	for i, captured := range fn.FreeVars {
		m.values[captured] = &node{origin: input, step: strconv.Itoa(len(fn.Params) + i)}
	}
	m.pos = fn.Pos()
	m.frame = &frame{fn: fn, pos: fn.Pos(), resume: func(results []*node) {
		m.checkExit(results)
		m.recordOutcome(results)
	}}
	m.run(fn.Blocks[0], 0)
	return m.finish()
}

// fork explores one choice at the current instruction, if the ration allows,
// and comes back.
func (m *machine) fork(choice int, explore func()) {
	key := crossing{at: m.instr, site: m.frame.site, choice: choice, take: m.lastTake}
	if n := len(m.releases); n > 0 {
		key.put = m.releases[n-1].Pos
	}
	if n := len(m.handoffs); n > m.settled {
		key.handoff = m.handoffs[n-1].pos
	}
	if m.defers != nil {
		key.deferred = m.defers.instr
	}
	ration := plainCrossings
	if m.pooling {
		ration = poolingCrossings
	}
	if m.crossed[key] >= ration {
		return
	}
	m.crossed[key]++

	saved, undos, rebinds := m.path, len(m.undos), len(m.rebinds)
	explore()
	for _, u := range slices.Backward(m.undos[undos:]) {
		u.node.state = u.old
	}
	for _, r := range slices.Backward(m.rebinds[rebinds:]) {
		m.values[r.value] = r.old
	}
	m.path, m.undos, m.rebinds = saved, m.undos[:undos], m.rebinds[:rebinds]
}

func (m *machine) bind(v ssa.Value, n *node) {
	m.rebinds = append(m.rebinds, rebind{v, m.values[v]})
	m.values[v] = n
}

// run explores every way on from the i'th instruction of b.
func (m *machine) run(b *ssa.BasicBlock, i int) {
	for ; m.fuel > 0; i++ {
		m.fuel--
		m.moveTo(b.Instrs[i])
		after := i + 1
		switch instr := m.instr.(type) {
		case *ssa.Jump:
			m.follow(b, b.Succs[0])
		case *ssa.If:
			m.branch(instr)
		case *ssa.Return:
			m.frame.resume(m.evalAll(instr.Results))
		case *ssa.Panic:
			m.runDefers(func() {})
		case *ssa.RunDefers:
			m.runDefers(func() { m.run(b, after) })
		case *ssa.Go:
			m.spawn(m.prepare(instr), func() { m.run(b, after) })
		case *ssa.Call:
			m.call(m.prepare(instr), func(result *node) {
				m.bind(instr, result)
				m.run(b, after)
			})
		case *ssa.Select:
			m.choose(instr, func() { m.run(b, after) })
		default:
			if m.step(instr) {
				continue
			}
		}
		return
	}
}

// moveTo makes instr current. An instruction that is implicit in the source
// keeps the position of the one before it.
func (m *machine) moveTo(instr ssa.Instruction) {
	m.instr = instr
	if fn := m.frame.fn; fn.Synthetic != "" && !isLoopBody(fn) {
		m.pos = m.frame.pos
	} else if pos := instr.Pos(); pos.IsValid() {
		m.pos = pos
	}
}

func (m *machine) follow(from, to *ssa.BasicBlock) {
	edge := slices.Index(to.Preds, from)
	var incoming []*node // all are read before any is bound
	for _, instr := range to.Instrs {
		phi, ok := instr.(*ssa.Phi)
		if !ok {
			break
		}
		incoming = append(incoming, m.eval(phi.Edges[edge]))
	}
	for i, n := range incoming {
		m.bind(to.Instrs[i].(*ssa.Phi), n)
	}
	m.fuel -= len(incoming)
	if _, jump := m.instr.(*ssa.Jump); jump && to.Dominates(from) {
		m.fork(0, func() { m.run(to, len(incoming)) }) // a loop may have no other fork
		return
	}
	m.run(to, len(incoming))
}

func (m *machine) branch(instr *ssa.If) {
	cond, b := m.eval(instr.Cond), instr.Block()
	known := m.truth(cond)
	for i, want := range []truth{nonzero, zero} {
		if known != undecided && known != want {
			continue
		}
		m.fork(i, func() {
			if known == undecided && len(b.Succs[i].Preds) == 1 && !isAboutInputs(cond) {
				m.guards = append(m.guards, guard{b.Succs[i], comparesWithNil(instr.Cond)})
			}
			m.assume(cond, want)
			m.follow(b, b.Succs[i])
		})
	}
}

// choose explores each case of a select.
func (m *machine) choose(instr *ssa.Select, next func()) {
	first := 0
	if !instr.Blocking {
		first = -1 // the default case
	}
	for i := first; i < len(instr.States); i++ {
		m.fork(i, func() {
			if i >= 0 {
				c := instr.States[i]
				m.pos = c.Pos
				if c.Send != nil {
					m.send(c.Chan, c.Send)
				} else if !m.receive(c.Chan) {
					return
				}
			}
			result := new(node)
			m.store(result.slot(0), m.integer(i))
			m.bind(instr, result)
			next()
		})
	}
}

func (m *machine) postpone(instr *ssa.Defer) {
	owner := m.frame
	for isLoopBody(owner.fn) && owner.caller != nil {
		owner = owner.caller
	}
	m.defers = &deferred{m.prepare(instr), owner, m.defers}
}

// runDefers runs the current frame's deferred calls, last first.
func (m *machine) runDefers(next func()) {
	d := m.defers
	if d == nil || d.owner != m.frame {
		next()
		return
	}
	outer, instr, pos := m.running, m.instr, m.pos
	m.defers, m.running, m.pos = d.next, d.instr.(*ssa.Defer), d.pos
	m.call(d.call, func(*node) {
		m.running, m.instr, m.pos = outer, instr, pos
		m.runDefers(next)
	})
}

// inline runs the body of a closure, unless it is running already.
func (m *machine) inline(closure *node, args []*node, next func(*node)) bool {
	fn, caller := closure.closure, m.frame
	for f := caller; f != nil; f = f.caller {
		if f.fn == fn || f.depth == maxInlineDepth {
			return false
		}
	}
	for i, param := range fn.Params {
		m.bind(param, args[i])
	}
	for i, captured := range fn.FreeVars {
		m.bind(captured, m.load(closure.slot(i)))
	}
	site, pos := m.instr, m.pos
	m.frame = &frame{fn, caller, site, pos, caller.depth + 1, func(results []*node) {
		m.frame, m.instr, m.pos = caller, site, pos
		next(m.tuple(results))
	}}
	m.run(fn.Blocks[0], 0)
	return true
}

// isLoopBody reports whether fn is the body of a loop over an iterator.
func isLoopBody(fn *ssa.Function) bool { return fn.Synthetic != "" && fn.Parent() != nil }

// isAboutInputs reports whether cond tests a size, or whether an input or a
// setting is zero.
func isAboutInputs(cond *node) bool {
	for cond.negates != nil {
		cond = cond.negates
	}
	return cond.sizing || !cond.vague && (cond.origin == input || cond.origin == global)
}

func comparesWithNil(cond ssa.Value) bool {
	if cond, ok := cond.(*ssa.BinOp); ok {
		c, ok := cond.Y.(*ssa.Const)
		return ok && c.IsNil()
	}
	return false
}
