package advise

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/token"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A charge is a sample, with its stack cut at the subject that it is charged to.
type charge struct {
	allocs.Sample
	inner, outer []locate.Place // innermost first; outer starts at the subject's frame
	dependency   *subject       // what allocates, if that is in another module
}

// A tally is the samples of one subject.
type tally struct {
	subject
	amount
	charges []charge
}

// tallies adds up charges by subject.
type tallies struct {
	all   []*tally
	byKey map[subjectKey]*tally
}

func (ts *tallies) add(s subject, c charge) {
	t := ts.byKey[s.key()]
	if t == nil {
		if ts.byKey == nil {
			ts.byKey = map[subjectKey]*tally{}
		}
		t = &tally{subject: s}
		ts.byKey[s.key()], ts.all = t, append(ts.all, t)
	}
	t.add(c.Sample)
	t.charges = append(t.charges, c)
}

// mostly reports whether over half of the bytes have a frame that matches on their stack.
func (t *tally) mostly(matches func(allocs.Frame) bool) bool {
	var bytes int64
	for _, c := range t.charges {
		if slices.ContainsFunc(c.Stack, matches) {
			bytes += c.Bytes
		}
	}
	return bytes > t.bytes/2
}

// A leaf is what one line allocates, when it is reached in one way from the subject.
type leaf struct {
	place          locate.Place
	bytes, objects int64
	sizes          map[int64]*allocs.Sample
}

// heaviest returns the leaf with the most bytes.
func (t *tally) heaviest() *leaf {
	leaves := map[string]*leaf{}
	var most *leaf
	grows := t.grows()
	for _, c := range t.charges {
		var way strings.Builder
		for _, p := range c.inner {
			if !grows && (t.kind != codec || way.Len() == 0) { // a compressor is built once, in whichever call comes first
				fmt.Fprintln(&way, p.Frame.Function, p.Frame.Line)
			}
		}
		l := leaves[way.String()]
		if l == nil {
			l = &leaf{place: slices.Concat(c.inner, c.outer)[0], sizes: map[int64]*allocs.Sample{}}
			leaves[way.String()] = l
		}
		size := c.Size
		if l.sizes[size] == nil {
			l.sizes[size] = new(allocs.Sample)
		}
		l.sizes[size].Bytes += c.Bytes
		l.sizes[size].Objects += c.Objects
		l.sizes[size].Seen += c.Seen
		l.bytes, l.objects = l.bytes+c.Bytes, l.objects+c.Objects
		if most == nil || l.bytes > most.bytes {
			most = l
		}
	}
	return most
}

var growing = regexp.MustCompile(`^\(\*(strings\.Builder|bytes\.Buffer)\)\.(Write|ReadFrom)`)

// grows reports whether one call of the subject allocates a series of ever larger arrays.
func (t *tally) grows() bool {
	switch n := t.node.(type) {
	case *ast.AssignStmt:
		return n.Tok != token.DEFINE // of a map's element, or to a string
	case *ast.IncDecStmt:
		return true
	case *ast.CallExpr:
		callee := t.File.Callee(n)
		return t.kind == readAll || callee == "append" && !isClone(t.File, n) || growing.MatchString(callee)
	}
	return t.kind == buffer
}

// calls estimates how often the subject ran. A profile counts values and not calls.
// So it takes the heaviest allocation to be made once in each call. Where an array
// grows, each call passes through the commonest size.
func (t *tally) calls() int64 {
	const enough = 30 // samples, or the largest of many counts would only be the luckiest
	l := t.heaviest()
	if !t.grows() {
		return max(l.objects, 1)
	}
	sizes := slices.Collect(maps.Values(l.sizes))
	calls := slices.MaxFunc(sizes, func(a, b *allocs.Sample) int {
		return cmp.Or(cmp.Compare(a.Bytes, b.Bytes), cmp.Compare(a.Objects, b.Objects))
	}).Objects
	for _, size := range sizes {
		if size.Seen >= enough {
			calls = max(calls, size.Objects)
		}
	}
	return max(calls, 1)
}

// callers returns the lines that lead to most of the subject's bytes.
func (t *tally) callers(a *advisor) []*tally {
	const most, leastPart = 3, 20
	var ts tallies
	for _, c := range t.charges {
		for i := 1; i < len(c.outer); i++ {
			if c.outer[i].Owner != locate.Standard {
				ts.add(a.callAt(c.outer[i], c.outer[i-1].Frame), c)
				break
			}
		}
	}
	all := slices.DeleteFunc(largestFirst(ts.all), func(caller *tally) bool { return caller.bytes < t.bytes/leastPart })
	return all[:min(len(all), most)]
}

// chains returns the ways in which the user's code, outside tests, calls the subject's function.
func (t *tally) chains(a *advisor) (chains []rule.Chain) {
	const most, longest = 6, 5
	for _, c := range t.charges {
		var calls []source.Node
		own := slices.IndexFunc(c.outer, func(p locate.Place) bool { return p.Func == t.Func })
		for i := own + 1; own >= 0 && i < len(c.outer) && len(calls) < longest && c.outer[i].Owner == t.Owner; i++ {
			call := a.callAt(c.outer[i], c.outer[i-1].Frame)
			if call.node == nil || call.File.IsTest() {
				break
			}
			calls = append(calls, call.File.Root().At(call.node))
		}
		at := slices.IndexFunc(chains, func(known rule.Chain) bool { return slices.Equal(known.Calls, calls) })
		if at < 0 {
			at, chains = len(chains), append(chains, rule.Chain{Calls: calls})
		}
		chains[at].Share += float64(c.Bytes) / float64(max(t.bytes, 1))
	}
	slices.SortStableFunc(chains, func(a, b rule.Chain) int { return cmp.Compare(b.Share, a.Share) })
	return chains[:min(len(chains), most)]
}
