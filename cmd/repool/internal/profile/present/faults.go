package present

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/profile/record"
	"github.com/repool-go/repool/internal/lab/report"
	"github.com/repool-go/repool/internal/lab/unit"
)

func faults(all []*record.Fault) report.Section {
	s := report.Section{
		Name:   "faults",
		Title:  "Misuse",
		Method: "A write after Put is found by a checksum, so the stack is that of the Put: look for what still holds the value after it.",
	}
	for i, f := range all {
		title := fmt.Sprintf("Fault %d, %s: ", i+1, f.Kind)
		what := "written after its Put"
		if f.Kind == record.DoublePut {
			what = "Put twice"
			s.Tables = append(s.Tables, stackTable(title+"the first Put", f.Put), stackTable(title+"the second Put", f.SecondPut))
		} else {
			s.Tables = append(s.Tables, stackTable(title+"the Put", f.Put))
		}
		s.Verdict = append(s.Verdict, fmt.Sprintf("%sa value of %s was %s (%s).", title, f.Pool, what, unit.Plural(f.Count, "time")))
	}
	return s
}
