//go:build !race

package main

import (
	"cmp"
	"encoding/json"
	"os"
	"slices"
	"strings"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/lab/stats"
)

// contestVariable has a build of this program run one contest, and print its result.
const contestVariable = "REPOOL_CONTEST"

// scores gathers the results of contests from several builds of this program.
type scores struct {
	builds   uint
	dir      string
	programs []scoreboard.Program
	leads    []lead
}

// A lead is how one of repool's entrants did against its fastest rival.
type lead struct {
	contest, entrant, rival string
	speedup
}

// A speedup is the ratios of two entrants' times.
type speedup struct{ byRound, byBuild []float64 }

func speedupOf(results []result, entrant, rival int) (s speedup) {
	for _, times := range results {
		ratios := stats.Gains(times[entrant], times[rival])
		s.byRound, s.byBuild = append(s.byRound, ratios...), append(s.byBuild, stats.Median(ratios))
	}
	return s
}

func (s speedup) median() float64 { return stats.Median(s.byRound) }

func byLead(a, b lead) int { return cmp.Compare(a.median(), b.median()) }

func (e entrant) ours() bool { return strings.HasPrefix(e.name, "repool") }

// baseline returns the row that row i is compared with.
func (e entrant) baseline(i int) int {
	if strings.HasPrefix(e.name, "repool, the same") {
		return i - 1
	}
	return 0
}

// add runs a contest, and prints its table.
func (s *scores) add(t *scoreboard.Table, c contest) {
	entrants, results := c.entrants(), s.run(c)
	t.Row("pool", "ns a value", "times faster", "by build")
	for i, e := range entrants {
		var times []float64
		for _, r := range results {
			times = append(times, r[i]...)
		}
		gain := speedupOf(results, i, e.baseline(i))
		t.Row(e.name, scoreboard.Median(times), scoreboard.Median(gain.byRound), scoreboard.Range(gain.byBuild, 0))
	}
	s.leads = append(s.leads, leadsIn(c.name, entrants, results)...)
}

func leadsIn(contest string, entrants []entrant, results []result) (leads []lead) {
	for i, e := range entrants {
		var overEach []lead
		for j, rival := range entrants {
			if e.ours() && !rival.ours() && rival.name != ceiling {
				overEach = append(overEach, lead{contest, e.name, rival.name, speedupOf(results, i, j)})
			}
		}
		if overEach != nil {
			leads = append(leads, slices.MinFunc(overEach, byLead))
		}
	}
	return leads
}

// rank prints the leads below 1, of all the contests so far.
func (s *scores) rank(t *scoreboard.Table) {
	slices.SortStableFunc(s.leads, byLead)
	t.Row("work", "pool", "rival", "times faster", "by build")
	for _, l := range s.leads {
		if l.median() < 0.995 {
			t.Row(l.contest, l.entrant, l.rival, scoreboard.Median(l.byRound), scoreboard.Range(l.byBuild, 0))
		}
	}
}

func (s *scores) run(c contest) []result {
	if s.builds == 0 {
		return []result{c.run()}
	}
	if s.programs == nil {
		s.build()
	}
	scoreboard.Must(os.Setenv(contestVariable, c.name))
	results := make([]result, len(s.programs))
	for i, p := range s.programs {
		out, err := p.Output()
		scoreboard.Must(err)
		scoreboard.Must(json.Unmarshal(out, &results[i]))
	}
	return results
}

func (s *scores) build() {
	var err error
	s.dir, err = os.MkdirTemp("", "speed")
	scoreboard.Must(err)
	for layout := range int(s.builds) {
		p, err := scoreboard.Build(s.dir, "speed", layout)
		scoreboard.Must(err)
		s.programs = append(s.programs, p)
	}
}

func (s *scores) removeBuilds() { scoreboard.Must(os.RemoveAll(s.dir)) }
