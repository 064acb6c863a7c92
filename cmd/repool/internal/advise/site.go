// Package advise charges a profile's samples to the user's calls, and finds the
// answer for each of those sites.
package advise

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// An Answer is what to do about a site.
type Answer string

const (
	Patch        Answer = "patch"
	ByHand       Answer = "by hand"
	InDependency Answer = "in a dependency"
	NotAPool     Answer = "not a pool"
	LeaveIt      Answer = "leave it"
	NotFound     Answer = "not found"
)

// A Position is a line of a function.
type Position struct {
	Function string
	File     string // as the profile has it, if the function was not found
	Line     int
}

// A Site is a call that causes allocation. It is in the user's modules, unless
// no function of theirs is on the stack.
type Site struct {
	Position
	Code Excerpt

	Bytes, Live int64
	Cost        float64 // its estimated part of the time of the collector and the allocator
	Calls       int64   // estimated
	Removable   int64   // the bytes that its cure is estimated to save

	Answer Answer
	Cure   string   // a few words
	Advice []string // sentences

	Dependency *Dependency // with that answer
	Callers    []Caller    // the largest
	Change     source.Change
	Refusal    error // why a rule that matches has no Change
	AlwaysPays bool  // see [Whole]

	judge func()
}

// Judge gives a small site its answer.
func (s *Site) Judge() {
	if s.judge != nil {
		s.judge()
		s.judge = nil
	}
}

// PerCall returns the bytes that one call allocates.
func (s *Site) PerCall() int64 { return s.Bytes / max(s.Calls, 1) }

// Withdraw takes a site's patch back, for a reason that is found later.
func (s *Site) Withdraw(why string) {
	s.Answer, s.Change = ByHand, source.Change{}
	s.Advice = append(s.Advice[:1], "There is no patch, because "+why+".")
}

// Leave changes a site's answer to LeaveIt.
func (s *Site) Leave(cure, why string) {
	s.say(LeaveIt, cure, why)
	s.Removable, s.Change = 0, source.Change{}
}

// A Dependency is the line in another module that allocates.
type Dependency struct {
	Module, Version string // Module is "std" for the standard library
	Position
	Code    Excerpt
	HasRule bool // repool go may be able to patch it
}

// A Caller is a line that leads to a site.
type Caller struct {
	Position
	Bytes int64
}

// Findings are the sites of a profile, the dearest first.
type Findings struct {
	Total int64 // bytes, of all sites
	CPU   allocs.CPU
	Sites []*Site // those that matter
	Small []*Site // the next ones, which have no answer until Judge gives them one
}

// Removable returns the bytes that the sites with an answer are estimated to save.
func (f Findings) Removable(answer Answer) (bytes int64) {
	for _, s := range f.Sites {
		if s.Answer == answer {
			bytes += s.Removable
		}
	}
	return bytes
}

const (
	leastShare = 0.01 // of the allocation or of its cost, for a site to matter
	mostSites  = 30
	mostSmall  = 1000
)

type advisor struct {
	*locate.Index
	*rule.Build
	constructors map[constructorsKey][]subject
	locals       map[locate.Place][]subject
}

// Sites returns what to do about the samples. The CPU time need not be known.
func Sites(index *locate.Index, samples []allocs.Sample, cpu allocs.CPU) Findings {
	return sitesIn(rule.NewBuild(index.Program, index.Files), index, samples, cpu)
}

// sitesIn is Sites for a build that other changes are made in too.
func sitesIn(build *rule.Build, index *locate.Index, samples []allocs.Sample, cpu allocs.CPU) Findings {
	a := &advisor{index, build, map[constructorsKey][]subject{}, map[locate.Place][]subject{}}
	var all amount
	for _, s := range samples {
		all.add(s)
	}
	f := Findings{Total: all.bytes, CPU: cpu}
	cost := func(t *tally) float64 { return t.partOf(all, cpu) }
	tallies := slices.DeleteFunc(a.charge(samples), func(t *tally) bool { return t.bytes == 0 })
	slices.SortStableFunc(tallies, func(a, b *tally) int { return cmp.Compare(cost(b), cost(a)) })
	for _, t := range tallies[:min(len(tallies), mostSites+mostSmall)] {
		s := &Site{Position: a.position(t.subject), Code: a.excerpt(t.subject), Bytes: t.bytes, Live: t.live, Cost: cost(t)}
		s.judge = func() { a.answer(s, t) }
		if matters := max(s.Cost, float64(s.Bytes)/float64(f.Total)) >= leastShare; f.Sites == nil || matters && len(f.Sites) < mostSites {
			s.Judge()
			f.Sites = append(f.Sites, s)
		} else {
			f.Small = append(f.Small, s)
		}
	}
	return f
}

func (a *advisor) answer(s *Site, t *tally) {
	s.Calls = t.calls()
	for _, caller := range t.callers(a) {
		s.Callers = append(s.Callers, Caller{a.position(caller.subject), caller.bytes})
	}
	defer func() {
		if fault := recover(); fault != nil { // it costs this site, and not the report
			s.Leave("repool failed here", fmt.Sprintf("repool failed on this code (%v). Please report that.", fault))
		}
	}()
	a.judge(s, t)
}

// largestFirst sorts tallies. Equal ones keep the order in which they were met.
func largestFirst(all []*tally) []*tally {
	slices.SortStableFunc(all, func(a, b *tally) int { return cmp.Compare(b.bytes, a.bytes) })
	return all
}
