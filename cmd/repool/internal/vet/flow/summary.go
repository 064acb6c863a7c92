package flow

import (
	"slices"
	"strconv"
	"strings"
)

// A Summary is what a caller needs to know of a function.
//
// It names memory by paths. A path starts at an input ("0", "1", with
// captured variables after the parameters), a result ("r0"), a package-level
// variable ("g...") or an object that the call brings in ("n...").
type Summary struct {
	Outcomes     []outcome
	Reads        []string      // whose old contents matter, on some path
	Clobbers     []string      // inputs in which more is set than can be listed
	CallbackArgs []callbackArg // pooled values that callbacks are given
	Pools        []int         // parameters whose memory may go to a pool, on whatever condition
	Reslices     bool          // it sets the length of what it gives to a pool
	Compared     []int         // parameters that are only compared
	Captures     int           // how many variables a closure has captured

	handlerCalls []fact[handlerCall]
}

const (
	resultRoot = "r"
	globalRoot = "g"
	newRoot    = "n"

	eachElement = "/" + element + "/" + deref // of a variadic parameter
)

// Bounds on the size of a summary.
const (
	maxOutcomes     = 8
	maxListed       = 24
	maxCallsToField = 2 // how many callers deep the Put of a field is passed on
)

// An outcome stands for all the paths that take, give back and hand over the
// same values. Most functions have one.
type outcome struct {
	When      []fact[truth] // what holds on entry
	Touches   []string      // on every path
	Objects   []fact[object]
	Sets      []fact[value]
	Dirtiness []fact[dirtiness]
	Releases  []fact[destination]
	Hands     []fact[handing]
	Waits     bool

	guarded bool // see release
}

// A fact says something about the memory at a path. Lists of facts are sorted
// by path, and so encode the same way every time.
type fact[T comparable] struct {
	Path string
	Is   T
}

// A handing is how an input is given to another goroutine.
type handing struct {
	Act   Act
	Doubt Doubt
}

// An object is memory that the caller has not seen before.
type object struct {
	Taken bool
	Kept  bool // by the callee too
	Pool  string
	Func  *Summary
}

// A value is what a result or a variable is left holding.
type value struct {
	Path      string // as it was on entry; "" if nothing is known
	View      bool
	Empty     bool
	Sizing    bool
	Truth     truth
	Maybe     bool // some paths leave the variable alone
	Vague     bool // it was left to unknown code
	Moved     bool // what the variable held is returned, and it has let go of that
	Temporary bool // the function has already used the variable
	Grown     bool // by append
	Doubt     Doubt
	Sometimes bool // other paths give other memory
	Flagged   bool // a flag in the inputs chose this
	Cast      bool // an interface that turned out to be of the result's type
}

// AFact makes a Summary known to the packages that import its function.
func (*Summary) AFact() {}

// Takes reports whether the i'th result may come from a pool.
func (s *Summary) Takes(i int) bool {
	return slices.ContainsFunc(s.Outcomes, func(o outcome) bool {
		result, _ := lookup(o.Sets, resultRoot+strconv.Itoa(i))
		obj, _ := lookup(o.Objects, result.Path)
		return obj.Taken && !obj.Kept
	})
}

// Lends returns the ID of the pool whose value, or a part of that, may be the i'th result.
// It reports whether the function leaves the lengths of its slices as they were.
func (s *Summary) Lends(i int) (pool string, asItWas bool) {
	for _, o := range s.Outcomes {
		result, _ := lookup(o.Sets, resultRoot+strconv.Itoa(i))
		if obj, _ := lookup(o.Objects, rootOf(result.Path)); obj.Taken && obj.Pool != "" {
			return obj.Pool, !slices.ContainsFunc(o.Sets, func(f fact[value]) bool { return f.Is.View })
		}
	}
	return "", false
}

// Boxes reports whether the i'th input may be put in a pool of interfaces.
func (s *Summary) Boxes(i int) bool {
	return slices.ContainsFunc(s.Outcomes, func(o outcome) bool {
		to, _ := lookup(o.Releases, strconv.Itoa(i))
		return to.Boxes
	})
}

// Gives reports whether anything may be given back to a pool.
func (s *Summary) Gives() bool {
	return slices.ContainsFunc(s.Outcomes, func(o outcome) bool { return len(o.Releases) > 0 })
}

// MayRefuse reports whether the function can return without giving anything back.
func (s *Summary) MayRefuse() bool {
	return slices.ContainsFunc(s.Outcomes, func(o outcome) bool { return len(o.Releases) == 0 })
}

// Passes reports whether the i'th input may be given back, handed over, kept
// or returned.
func (s *Summary) Passes(i int) bool {
	input := strconv.Itoa(i)
	return slices.ContainsFunc(s.Outcomes, func(o outcome) bool {
		_, handed := lookup(o.Hands, input)
		return handed || len(o.Releases) > 0 || slices.ContainsFunc(o.Sets, func(f fact[value]) bool {
			return f.Is.Path == input && !strings.HasPrefix(f.Path, newRoot)
		})
	})
}

// hasOtherResult reports whether some outcome has, as its i'th result, other memory than v.
func (s *Summary) hasOtherResult(i int, v value) bool {
	return slices.ContainsFunc(s.Outcomes, func(o outcome) bool {
		other, _ := lookup(o.Sets, resultRoot+strconv.Itoa(i))
		return other.Truth != zero && rootOf(other.Path) != rootOf(v.Path)
	})
}

func lookup[T comparable](facts []fact[T], path string) (is T, ok bool) {
	for _, f := range facts {
		if f.Path == path {
			return f.Is, true
		}
	}
	return is, false
}

func sortFacts[T comparable](facts []fact[T]) []fact[T] {
	slices.SortStableFunc(facts, func(a, b fact[T]) int { return strings.Compare(a.Path, b.Path) })
	return slices.CompactFunc(facts, func(a, b fact[T]) bool { return a.Path == b.Path })
}

func rootOf(path string) string {
	first, _, _ := strings.Cut(path, "/")
	return first
}

func isInput(path string) bool { return path != "" && '0' <= path[0] && path[0] <= '9' }

// outlives reports whether path is memory that the caller had before the call.
func outlives(path string) bool { return isInput(path) || strings.HasPrefix(path, globalRoot) }
