package present

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/lab/report"
)

func misuses(all []diagnose.Misuse) report.Section {
	s := report.Section{
		Name:  "faults",
		Title: "Misuse",
		Method: "A fault is certain, and a note may be correct code. With -race, the place of a read or write is shown. " +
			"Without it, look for what still holds the value after its Put.",
	}
	for i, m := range all {
		title := fmt.Sprintf("Fault %d, %s: ", i+1, m.Kind)
		if !m.Certain {
			title = fmt.Sprintf("Note %d, %s: ", i+1-countFaults(all), m.Kind)
		}
		for _, stack := range m.Stacks {
			s.Tables = append(s.Tables, stackTable(title+stack.Name, stack.Stack))
		}
		s.Verdict = append(s.Verdict, title+m.Text)
	}
	return s
}

func countFaults(all []diagnose.Misuse) (n int) {
	for _, m := range all {
		if m.Certain {
			n++
		}
	}
	return n
}
