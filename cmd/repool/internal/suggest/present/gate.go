package present

import (
	"fmt"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
	"github.com/repool-go/repool/lab/report"
	"github.com/repool-go/repool/lab/unit"
)

// Record returns what the gate compares, as the JSON has it.
func (r *Result) Record() *gate.Record {
	record := &gate.Record{Bytes: r.Total, Benchmarks: r.Benchmarks, Sites: gateSites(r.Sites), Small: gateSites(r.Small)}
	if r.Process != nil {
		record.Measured = r.Process.Bytes
	}
	return record
}

func gateSites(sites []*advise.Site) (all []gate.Site) {
	for _, s := range sites {
		all = append(all, gate.Site{Function: s.Function, File: source.Relative(s.File), Line: s.Line, Code: s.Code.Line(), Bytes: s.Bytes})
	}
	return all
}

func (r *Result) siteOf(g gate.Growth) *advise.Site { return slices.Concat(r.Sites, r.Small)[g.Index] }

func workName(w gate.Work) string {
	if w.Name == "" {
		return "the whole run"
	}
	return path.Base(w.Package) + "." + w.Name
}

func change(before, after float64) string {
	switch {
	case math.Abs(after-before) <= before/1000:
		return "none"
	case before == 0:
		return "new"
	case after < before:
		return unit.Share(1-after/before) + " less"
	}
	return unit.Share(after/before-1) + " more"
}

func (r *Result) gateSentence() string {
	tolerance := unit.Share(r.Gate.Tolerance)
	failing := slices.DeleteFunc(slices.Clone(r.Gate.Work), func(w gate.Work) bool { return !w.Fails })
	switch len(failing) {
	case 0:
		return "Allocation has not grown by more than " + tolerance + "."
	case 1:
		return fmt.Sprintf("Allocation has grown by more than %s: from %s to %s in %s.", tolerance, unit.Size(failing[0].Before), unit.Size(failing[0].After), workName(failing[0]))
	}
	return fmt.Sprintf("Allocation has grown by more than %s in %d of %d benchmarks.", tolerance, len(failing), len(r.Gate.Work))
}

func (r *Result) growthSentence(g gate.Growth) string {
	if g.Before == 0 {
		return fmt.Sprintf("This site allocates %s, and the baseline does not have it.", unit.Size(g.After))
	}
	return fmt.Sprintf("This site allocates %s for the same work as %s before.", unit.Size(g.After), unit.Size(g.Before))
}

// GateSections are the verdict, and then each site that grew.
func (r *Result) GateSections() []report.Section {
	v := r.Gate
	s := report.Section{Name: "gate", Title: "Allocation against the baseline", Verdict: []string{r.gateSentence()}}
	work := report.Table{Title: "Bytes of the run", Columns: report.Columns("work", ">baseline", ">now", "change"), Folds: true, Blocks: make([][]report.Row, 2)}
	for _, w := range v.Work {
		block, tone := 1, report.Plain
		if w.Fails {
			block, tone = 0, report.Bad
		}
		work.Blocks[block] = append(work.Blocks[block], report.Cells(tone, workName(w), unit.Size(w.Before), unit.Size(w.After), change(w.Before, w.After)))
	}
	if r.Benchmarks != nil {
		work.Title, s.Method = "Bytes of one operation", "Each benchmark ran as many times as in the baseline."
	}
	s.Tables = []report.Table{work}
	if v.Fails() && r.Grown == nil {
		s.Verdict = append(s.Verdict, "No site grew by enough for the samples to show it. A longer run would.")
	}
	if v.Added != nil {
		s.Verdict = append(s.Verdict, "The baseline does not have "+strings.Join(v.Added, ", ")+". Save a new one to guard that too.")
	}
	if v.Removed != nil {
		s.Verdict = append(s.Verdict, "This run did not have "+strings.Join(v.Removed, ", ")+".")
	}
	all := []report.Section{s}
	for i, g := range r.Grown {
		detail := r.detail(r.siteOf(g), fmt.Sprint("grown-", i+1))
		detail.Method = r.growthSentence(g)
		all = append(all, detail)
	}
	return all
}
