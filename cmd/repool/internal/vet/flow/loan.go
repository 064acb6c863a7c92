package flow

import (
	"slices"
	"strconv"
)

// A loan says that a function calls its Func'th parameter with a pooled value
// as the Arg'th argument, and gives the value back before it returns.
type loan struct{ Func, Arg int }

type lentValue struct {
	loan
	value *node
}

// noteLoans notes the pooled values that c passes to a callback.
func (m *machine) noteLoans(c call) {
	if c.fn == nil || c.fn.origin != input {
		return
	}
	param, err := strconv.Atoi(c.fn.name())
	for i, arg := range c.args {
		if err == nil && arg.origin == taken {
			m.loans = append(m.loans, lentValue{loan{param, i}, arg})
		}
	}
}

func (m *machine) recordLoans() {
	for _, l := range m.loans {
		if l.value.released() == nil && !l.value.offered {
			m.draft.gifts = true
		} else if !slices.Contains(m.draft.loans, l.loan) {
			m.draft.loans = append(m.draft.loans, l.loan)
		}
	}
}

// borrow explores c as a Get, a call of the callback, and a Put, if its callee
// makes one loan to a literal. It reports whether it did.
func (m *machine) borrow(s *Summary, c call, next func(*node)) bool {
	if len(s.Loans) != 1 || s.Loans[0].Func >= len(c.args) {
		return false
	}
	callback := c.args[s.Loans[0].Func]
	if callback.closure == nil || callback.closure.Parent() == nil {
		return false
	}
	args := unknowns(len(callback.closure.Params))
	value := m.takeFrom("")
	args[s.Loans[0].Arg] = value
	return m.inline(callback, args, func(*node) {
		m.release(value, destination{})
		next(new(node))
	})
}
