// Package measure runs the entrants of an experiment in turn, over and over,
// and records what each costs. It draws no conclusions.
package measure

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"path"
	"slices"
	"strings"
)

// An Experiment is the trials that answer one question.
type Experiment struct {
	Benchmark string // the first part of its entrants' names: "JSON"
	Method    string // what the trials do, and what an operation is
	Remote    bool   // its entrants run in other processes, and see to their own GOMAXPROCS
	Groups    []*Group
}

// A Group is trials that differ in one parameter.
type Group struct {
	Name      string // unique in the experiment, and fit for a file's name
	Title     string
	Parameter string // what varies, for people
	Trials    []*Trial
}

// A Trial is one set-up, in which the entrants are compared.
type Trial struct {
	Params   string  // for benchstat: "size=1024/batch=1000"
	Label    string  // the parameter that varies, for people
	X        float64 // the same, as a number
	Procs    int     // GOMAXPROCS
	Slow     bool    // too slow for a quick run
	Entrants []*Entrant
}

// An Impl is a way to come by memory.
type Impl string

const (
	None   Impl = "none"
	Sync   Impl = "sync"
	Repool Impl = "repool"
)

// An Entrant is one Impl's part in a trial.
type Entrant struct {
	Impl    Impl
	Run     func(*Meter) // sets up from nothing, and takes one sample
	Samples []Sample
}

// Name returns what the command line calls e.
func (e *Experiment) Name() string {
	return strings.ToLower(e.Benchmark)
}

// Group returns the group of that name, or nil.
func (e *Experiment) Group(name string) *Group {
	for _, g := range e.Groups {
		if g.Name == name {
			return g
		}
	}
	return nil
}

// DropSlow removes the slow trials.
func (e *Experiment) DropSlow() {
	for _, g := range e.Groups {
		g.Trials = slices.DeleteFunc(g.Trials, func(t *Trial) bool { return t.Slow })
	}
}

// Entrants yields every entrant of e, with its trial.
func (e *Experiment) Entrants() iter.Seq2[*Trial, *Entrant] {
	return e.ordered(func([]*Entrant) {})
}

// shuffled is Entrants in a random order within each trial. So no entrant always
// inherits the heap of the same rival, or falls in step with a busy neighbour.
func (e *Experiment) shuffled() iter.Seq2[*Trial, *Entrant] {
	return e.ordered(func(all []*Entrant) {
		rand.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	})
}

func (e *Experiment) ordered(arrange func([]*Entrant)) iter.Seq2[*Trial, *Entrant] {
	return func(yield func(*Trial, *Entrant) bool) {
		for _, g := range e.Groups {
			for _, t := range g.Trials {
				entrants := slices.Clone(t.Entrants)
				arrange(entrants)
				for _, entrant := range entrants {
					if !yield(t, entrant) {
						return
					}
				}
			}
		}
	}
}

// Rounds returns the number of samples that every entrant has.
func (e *Experiment) Rounds() int {
	rounds := math.MaxInt
	for _, entrant := range e.Entrants() {
		rounds = min(rounds, len(entrant.Samples))
	}
	return rounds
}

// benchmarkName names an entrant as go test would, less "Benchmark".
func (e *Experiment) benchmarkName(t *Trial, impl Impl) string {
	name := path.Join(e.Benchmark, t.Params, "impl="+string(impl))
	if t.Procs == 1 {
		return name
	}
	return fmt.Sprintf("%s-%d", name, t.Procs)
}

// Entrant returns impl's part in t, or nil.
func (t *Trial) Entrant(impl Impl) *Entrant {
	for _, e := range t.Entrants {
		if e.Impl == impl {
			return e
		}
	}
	return nil
}

// Values returns the value of m in each sample.
func (e *Entrant) Values(m Metric) []float64 {
	var values []float64
	for _, s := range e.Samples {
		if v, ok := s.Values[m]; ok {
			values = append(values, v)
		}
	}
	return values
}
