package present

import (
	"io"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/sarif"
)

const gateManual = "https://github.com/repool-go/repool/blob/main/docs/suggest.md#keeping-the-gain-in-ci"

// WriteSARIF writes a result for each site that grew. If the gate fails with none, it is the named baseline's.
func (r *Result) WriteSARIF(w io.Writer, baseline string) error {
	rule := sarif.NewRule("allocation-grew", "Reports code that allocates more than in the baseline, for the same work.", gateManual)
	var results []sarif.Result
	add := func(at sarif.Location, sentences ...string) {
		text := sarif.Plain(strings.Join(append([]string{r.gateSentence()}, sentences...), " "))
		results = append(results, sarif.Result{Rule: rule.ID, Level: "error", Message: text, Locations: []sarif.Location{at}})
	}
	for _, g := range r.Grown {
		if site := r.siteOf(g); site.File != "" {
			add(sarif.At(site.File, site.Line, 0), append([]string{r.growthSentence(g)}, answerOf(site)...)...)
		}
	}
	if r.Gate.Fails() && results == nil {
		add(sarif.At(baseline, 1, 0))
	}
	return sarif.Write(w, sarif.Tool{Name: "repool suggest", URI: gateManual, Rules: []sarif.Rule{rule}}, results, nil)
}
