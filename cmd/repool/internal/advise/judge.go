package advise

import (
	"errors"
	"fmt"
	"go/ast"
	"path"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

const (
	// A pool needs a few calls to fill before it saves anything.
	fewCalls = 8

	// Values stay alive if this share of them was in use. It is under a half because a
	// profile shows the heap at the last collection, which may have been half as large.
	aliveShare = 0.4
)

func (s *Site) say(answer Answer, cure string, sentences ...string) {
	s.Answer, s.Cure, s.Advice = answer, cure, sentences
}

// saves sets the share of a site's garbage that its cure removes.
func (s *Site) saves(share float64) { s.Removable = int64(share * float64(max(s.Bytes-s.Live, 0))) }

// judge gives s the answer for the subject of t.
func (a *advisor) judge(s *Site, t *tally) {
	switch {
	case t.Owner == locate.User && t.missing:
		a.explainMissing(s, t)
	case a.leave(s, t):
	case t.Owner == locate.User:
		a.cure(s, t)
	default:
		a.inDependency(s, t)
	}
}

func (a *advisor) explainMissing(s *Site, t *tally) {
	what := fmt.Sprintf("The source has no function %s.", t.Frame.Short())
	if t.File != nil {
		what = fmt.Sprintf("The source has %s, but nothing in it matches line %d of the profile.", t.Frame.Short(), t.Frame.Line)
	}
	s.say(NotFound, "the source has changed", what, "Use the version that the profile is of, or take a new profile.")
}

// leave reports whether no change would pay, whatever the code is, and says why.
func (a *advisor) leave(s *Site, t *tally) bool {
	named := func(prefixes ...string) func(allocs.Frame) bool {
		return func(f allocs.Frame) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(f.Function, prefix) })
		}
	}
	switch {
	case t.Owner == locate.User && t.File.IsTest():
		s.say(LeaveIt, "it is in a test", "The test allocates this itself, so it costs the real program nothing.")
	case t.mostly(named("runtime.doInit")), s.Calls < fewCalls && t.mostly(named("sync.(*Once).", "sync.OnceValue", "sync.OnceFunc")):
		s.say(LeaveIt, "it runs once", "It is part of the program's start.")
	case t.mostly(named(source.Library+".", source.Library+"/poolio")):
		s.say(LeaveIt, "it is pooled", "repool serves this call already. What is left is the result that you keep, and what fills the pool.")
	case t.mostly(named("sync.(*Pool).Get")) && t.kind != codec || isInNew(t.subject):
		s.say(LeaveIt, "it is pooled", "These values fill a sync.Pool. Run repool profile to see why that pool misses.")
	case t.mostly(named("bytes.growSlice", "slices.Grow")) && t.mostly(named("encoding/json.(*encodeState)")):
		s.say(LeaveIt, "it is pooled", "This fills the pool of encoding/json, which each collection empties. It shrinks when the other sites do.")
	case float64(t.live) >= aliveShare*float64(t.bytes):
		s.say(LeaveIt, "the values stay alive", fmt.Sprintf("%s of it was still in use. A pool can only reuse what is no longer needed.", unit.Share(min(float64(t.live)/float64(t.bytes), 1))))
	default:
		return false
	}
	return true
}

// isInNew reports whether a subject is in the New function of a pool.
func isInNew(s subject) bool {
	if s.File == nil {
		return false
	}
	for n := range ast.Preorder(s.File.File) {
		if field, ok := n.(*ast.KeyValueExpr); ok && field.Value == s.Func {
			key, ok := field.Key.(*ast.Ident)
			return ok && key.Name == "New"
		}
	}
	return false
}

// valueSize returns the bytes that a pool would hand out at once.
func valueSize(s *Site, t *tally) int64 {
	if l := t.heaviest(); !t.grows() && t.kind != codec {
		return l.bytes / max(l.objects, 1)
	}
	return s.PerCall()
}

// isMinor reports whether the values are too small or too few for a pool.
func isMinor(s *Site, t *tally) bool { return valueSize(s, t) < rule.SmallBytes || s.Calls < fewCalls }

// withoutPool answers for a minor site that has no other cure than a pool.
func withoutPool(s *Site, t *tally) {
	s.Removable = 0
	if s.Calls < fewCalls {
		s.say(LeaveIt, "it seldom runs", fmt.Sprintf("It ran about %s, so there is little to reuse.", unit.Plural(s.Calls, "time")))
		return
	}
	s.say(NotAPool, "make fewer values", fmt.Sprintf("The values have about %s each. Go allocates those about as fast as a pool would hand them out, so their number is the cost.", unit.Size(valueSize(s, t))),
		"Keep them by value in what holds them, or take many from one slice, or make them only when they are needed.")
}

// cure finds the answer for code that could be changed.
func (a *advisor) cure(s *Site, t *tally) {
	call, _ := t.node.(*ast.CallExpr)
	switch inner := t.inDependencies(); {
	case a.byRule(s, t), t.kind == library && call != nil && a.hoist(s, t, call):
		return
	case inner != nil && !a.reuseByReset(s, t, call):
		a.throughDependency(s, inner)
		return
	case inner != nil:
		return
	case t.kind == direct:
		a.cureAllocation(s, t)
	default:
		a.cureCall(s, t, call)
	}
	if isMinor(s, t) && (s.Answer != NotAPool || s.Calls < fewCalls) && s.Answer != LeaveIt {
		s.Dependency = nil
		withoutPool(s, t)
	}
}

// byRule reports whether a rule matches the subject, and gives its answer.
func (a *advisor) byRule(s *Site, t *tally) bool {
	if t.node == nil || s.Calls < fewCalls && !t.grows() {
		return false
	}
	site := rule.Site{Node: t.File.Root().At(t.node), Build: a.Build, PerCall: s.PerCall(), OneSize: t.hasOneSize(), Beneath: t.kind == library,
		IsMinor: isMinor(s, t), Callers: t.chains(a)}
	o := site.Try()
	if o == nil {
		return false
	}
	s.say(Patch, o.Cure, o.Advice)
	s.saves(o.Saves)
	escapes, _ := errors.AsType[*rule.Escapes](o.Err)
	switch s.Change, s.Refusal = o.Change, o.Err; {
	case escapes != nil && t.kind == direct:
		a.explainEscape(s, t, escapes.Escape, t.File.Pkg.TypesInfo.TypeOf(valueOf(t.node)), o.Cure)
		s.Change = source.Change{}
	case o.Err != nil:
		s.Withdraw(o.Err.Error())
		if o.ByHand != "" {
			s.Advice = append(s.Advice, o.ByHand)
		}
		if !o.Pools {
			s.Answer = NotAPool
		}
		if site.IsMinor && t.grows() { // it is little more than its first allocation
			s.Removable = 0
		}
	}
	return true
}

// hasOneSize reports whether nearly all the bytes are in values of one size.
func (t *tally) hasOneSize() bool {
	for _, size := range t.heaviest().sizes {
		if size.Bytes > t.bytes/10*9 {
			return true
		}
	}
	return false
}

// inDependencies returns the largest subject in another module that t's call leads to, or nil.
func (t *tally) inDependencies() *tally {
	var ts tallies
	var bytes int64
	for _, c := range t.charges {
		if c.dependency != nil {
			at := slices.IndexFunc(c.inner, func(p locate.Place) bool { return p.Owner == locate.Dependency })
			ts.add(*c.dependency, charge{Sample: c.Sample, inner: c.inner[:at], outer: slices.Concat(c.inner[at:], c.outer)})
			bytes += c.Bytes
		}
	}
	if bytes <= t.bytes/2 {
		return nil
	}
	return largestFirst(ts.all)[0]
}

// throughDependency answers for a call of the user's, whose largest part is inner.
func (a *advisor) throughDependency(s *Site, inner *tally) {
	there := &Site{Bytes: inner.bytes, Live: inner.live, Calls: inner.calls()}
	a.judge(there, inner)
	s.say(there.Answer, there.Cure, there.Advice...)
	s.Dependency, s.Removable = there.Dependency, there.Removable
	if part := float64(inner.bytes) / float64(s.Bytes); part < 0.9 && s.Dependency != nil {
		s.Advice[0] = strings.Replace(s.Advice[0], "It is", unit.Share(part)+" of it is", 1)
	}
}

// inDependency answers for a subject in another module, or in the standard library.
func (a *advisor) inDependency(s *Site, t *tally) {
	switch {
	case t.Owner == locate.Dependency && !t.missing:
		a.cure(s, t)
	case isMinor(s, t):
		withoutPool(s, t)
	default:
		s.say(InDependency, "no cure is known")
	}
	if s.Answer != LeaveIt && s.Dependency == nil {
		a.blame(s, t.subject)
	}
}

// blame makes the answer that of a dependency, and keeps the cure.
func (a *advisor) blame(s *Site, there subject) {
	d := &Dependency{Module: there.Frame.Package(), Position: a.position(there), Code: a.excerpt(there), HasRule: s.Refusal != nil}
	owner := d.Module
	switch {
	case there.Owner == locate.Standard:
		d.Module, owner = "std", "the standard library"
	case there.File != nil && there.File.Pkg.Module != nil:
		d.Module, d.Version = there.File.Pkg.Module.Path, there.File.Pkg.Module.Version
		owner = strings.TrimSpace(d.Module + " " + d.Version)
	}
	last := "No pool of yours can reach it. Look for a way to call it less often, or to keep its result."
	if len(s.Advice) > 0 {
		last = "Only that module can make the change. Look for a newer version or an option, or send its authors this advice."
	}
	advice := slices.DeleteFunc(s.Advice, func(sentence string) bool { return strings.HasPrefix(sentence, "There is no patch") })
	s.Advice = slices.Concat([]string{fmt.Sprintf("It is allocated in %s, by %s (%s:%d).", owner, there.Frame.Short(), path.Base(d.File), d.Line)}, advice, replacementFor(there.Frame.Function), []string{last})
	s.Answer, s.Dependency, s.Change = InDependency, d, source.Change{}
}
