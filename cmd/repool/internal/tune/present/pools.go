package present

import (
	"cmp"
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/internal/lab/report"
	"github.com/repool-go/repool/internal/lab/unit"
)

// maxDetailed is how many pools of a profile get charts and tables on the page.
const maxDetailed = 100

func overview(pools []*advise.Advice) report.Section {
	var rows []report.Row
	var worthwhile int64
	for rank, a := range pools {
		tone, w, c := report.Faint, a.Workload, a.Choice
		if c.Kind != replay.NoPool {
			tone = report.Plain
			worthwhile++
		}
		r := report.Cells(tone, fmt.Sprintf("%.70s", a.Name), advise.Name(c.Candidate),
			unit.Size(w.Percentile(50)), unit.Size(w.Max), unit.Share(c.HitRate), unit.Size(c.Allocated), unit.Size(c.Held))
		if rank < maxDetailed {
			r[0].Link = poolName(rank)
		}
		rows = append(rows, r)
	}
	return report.Section{
		Name:    "pools",
		Title:   "What to use for each",
		Method:  "The pools that handle the most bytes come first.",
		Verdict: []string{fmt.Sprintf("Pooling pays for %s of %s.", unit.Number(worthwhile), unit.Plural(len(pools), "pool"))},
		Tables: []report.Table{{
			Title:   "Pools",
			Columns: report.Columns("pool", "advice", ">P50", ">max", ">hit rate", ">allocated", ">held"),
			Blocks:  [][]report.Row{rows},
		}},
	}
}

func poolName(rank int) string { return fmt.Sprintf("pool-%d", rank+1) }

func adviceOnPool(rank int, a *advise.Advice) report.Section {
	s := adviceOn(a)
	s.Name, s.Title = poolName(rank), a.Name
	s.Method = "Values of " + cmp.Or(a.Type, "an unknown type") + ". " + s.Method
	if a.Forecast != nil {
		s.Verdict = append(s.Verdict, forecastOf(a).Verdict...)
	}
	return s
}

func poolDetail(rank int, a *advise.Advice) report.Section {
	s := adviceOnPool(rank, a)
	s.Figures = append([]report.Figure{{Name: s.Name + "-sizes", Chart: histogram(a.Workload)}}, candidateFigures(s.Name+"-", a)...)
	s.Tables = []report.Table{sizeTable(a.Workload), candidateTable(a)}
	return s
}
