package flow

import (
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A call has had its operands evaluated, and may run later.
type call struct {
	instr    ssa.CallInstruction
	pos      token.Pos
	callee   *types.Func // nil for a function value
	fn       *node       // nil for an interface's method
	operands []ssa.Value // the receiver first
	args     []*node
	compared []int // the arguments that the callee only compares
}

func (m *machine) prepare(instr ssa.CallInstruction) call {
	common := instr.Common()
	c := call{instr: instr, pos: m.pos, callee: pools.Callee(common), operands: pools.Operands(common)}
	if m.frame.fn.Synthetic == "" && common.Pos().IsValid() {
		c.pos = common.Pos()
	}
	c.args = m.evalAll(c.operands)
	if !common.IsInvoke() {
		c.fn = m.eval(common.Value)
	}
	return c
}

func (c call) isMethod(names ...string) bool {
	return c.callee != nil && c.callee.Signature().Recv() != nil && slices.Contains(names, c.callee.Name())
}

// owner returns the callee, as a [Put] names it.
func (c call) owner() types.Object {
	if c.callee == nil {
		return nil
	}
	return c.callee
}

func (c call) isIn(pkg string) bool {
	return c.callee != nil && c.callee.Pkg() != nil && c.callee.Pkg().Path() == pkg
}

func (c call) is(pkg, name string) bool { return c.isIn(pkg) && c.callee.Name() == name }

// call explores each way that c can return.
func (m *machine) call(c call, next func(result *node)) {
	m.pos = c.pos
	if name := pools.Builtin(c.instr.Common()); name != "" {
		next(m.builtin(name, c))
		return
	}
	if family, verb := pools.Classify(c.callee); family != pools.None {
		m.poolCall(c, family, verb, next)
		return
	}
	if c.fn != nil && c.fn.closure != nil && runsInline(c.fn.closure) && m.inline(c.fn, c.args, next) {
		return
	}
	if len(c.args) == 1 && c.args[0].closure != nil && isLoopBody(c.args[0].closure) {
		m.iterate(c.args[0], 2, next)
		return
	}
	next = m.afterCall(c, next)
	if !m.synchronize(c) {
		return
	}
	if m.byContract(c, next) {
		return
	}
	if result := m.intrinsic(c); result != nil {
		next(result)
		return
	}
	m.noteCallbackArgs(c)
	summary, inputs := m.summaryOf(c)
	m.noteHandlerCalls(c, summary)
	if summary != nil && m.runCallback(summary, c, next) {
		return
	}
	if summary == nil {
		m.passArguments(c, nil)
		for _, arg := range c.args {
			m.clobber(arg)
		}
		if c.fn != nil {
			m.runElsewhere(c.fn)
		}
		next(m.noteResult(c, new(node)))
		return
	}
	m.apply(summary, c, inputs, next)
}

// afterCall returns next, preceded by what follows any call that is not entered.
func (m *machine) afterCall(c call, next func(*node)) func(*node) {
	before, releases := len(m.history)-1, len(m.releases) // so that it counts as before the callee's own events
	return func(result *node) {
		m.finishBodies(c)
		if results := c.instr.Common().Signature().Results(); results.Len() == 1 && !c.is("io", "NopCloser") {
			noteCloser(result, results.At(0).Type())
		}
		pass := func(n *node, v ssa.Value) {
			m.history = append(m.history, event{kind: passed, node: n, of: v.Type(), moment: moment{index: before}})
		}
		for i, arg := range c.args {
			if len(m.releases) == releases && sharesMemory(c.operands[i].Type()) {
				pass(arg, c.operands[i])
			}
		}
		if c.fn != nil && c.fn.source != nil {
			pass(c.fn.source.whole(), c.instr.Common().Value) // a function in a field can often reach its struct
		}
		next(result)
	}
}

// runsInline reports whether fn is a literal, or the compiler's wrapper around
// a method value.
func runsInline(fn *ssa.Function) bool {
	return fn.Blocks != nil && (fn.Parent() != nil || fn.Synthetic != "" && fn.Origin() == nil)
}

// summaryOf returns what is known of the callee, and the nodes that are its inputs.
func (m *machine) summaryOf(c call) (*Summary, []*node) {
	switch {
	case c.fn == nil:
		return nil, nil
	case c.fn.summary != nil:
		inputs := slices.Clone(c.args)
		for i := range c.fn.summary.Captures {
			inputs = append(inputs, m.load(c.fn.slot(i)))
		}
		return c.fn.summary, inputs
	case c.fn.closure != nil && len(c.fn.closure.FreeVars) == 0:
		return m.summarize(c.fn.closure), c.args
	}
	return nil, nil
}

// iterate runs the body of a loop over an iterator up to n times.
func (m *machine) iterate(body *node, n int, next func(*node)) {
	m.fork(2*n, func() { next(new(node)) })
	if n == 0 {
		return
	}
	m.fork(2*n+1, func() {
		m.inline(body, unknowns(len(body.closure.Params)), func(more *node) {
			if m.truth(more) == zero {
				next(new(node))
			} else {
				m.iterate(body, n-1, next)
			}
		})
	})
}

// passArguments counts each argument as used, but for those that the callee
// gives back: giving a value back twice has a finding of its own.
func (m *machine) passArguments(c call, given []*node) {
	for i, arg := range c.args {
		if slices.Contains(c.compared, i) {
			continue
		}
		if slices.Contains(given, arg.backing()) {
			m.edit(arg).offered = true
			continue
		}
		m.touch(arg)
		if !c.isMethod("Reset") {
			m.touchWrapped(arg)
		}
		if variadic := i == len(c.args)-1 && c.instr.Common().Signature().Variadic(); variadic || arg.closure != nil {
			for held := range m.reachWithin(arg, 2) {
				m.touch(held)
			}
		}
		m.runElsewhere(arg)
		if arg.closure != nil && m.settled < len(m.handoffs) && !m.spawned {
			if s := m.summarize(arg.closure); s != nil && slices.ContainsFunc(s.Outcomes, func(o outcome) bool { return o.Waits }) {
				m.wait()
			}
		}
		if len(given) == 0 {
			m.dirtyArgument(c, i)
		}
	}
}

// touchWrapped touches what n was made around, unless n has let go of it.
func (m *machine) touchWrapped(n *node) {
	if len(n.wraps) == 0 || len(m.releases) == 0 {
		return
	}
	for held := range m.reach(n) {
		if slices.Contains(n.wraps, held.backing()) {
			m.touch(held)
		}
	}
}

// runElsewhere forgets whatever a closure may assign, since unknown code
// may call it.
func (m *machine) runElsewhere(closure *node) {
	if closure.closure == nil {
		return
	}
	for i, captured := range closure.closure.FreeVars {
		variable := m.load(closure.slot(i))
		if slices.ContainsFunc(*captured.Referrers(), func(ref ssa.Instruction) bool {
			_, loads := ref.(*ssa.UnOp)
			return !loads
		}) {
			m.clobber(variable)
		} else if variable.content != nil && variable.content.closure == nil {
			m.clobber(variable.content)
		}
	}
}

// noteResult records what the call itself says about its result.
func (m *machine) noteResult(c call, result *node) *node {
	results := c.instr.Common().Signature().Results()
	if results.Len() != 1 || !source.IsKind[*types.Basic](results.At(0).Type()) || result.origin != unknown || result.constant != nil || result == m.zero {
		return result
	}
	if c.isMethod("Cap", "Len", "Size") || slices.ContainsFunc(c.args, func(arg *node) bool { return arg.sizing }) {
		result.sizing = true
	}
	return result
}
