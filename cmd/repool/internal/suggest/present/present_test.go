package present

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/internal/released"
	"github.com/repool-go/repool/lab/report"
)

func TestReleasedKeys(t *testing.T) {
	released.Check(t, "../../../../../api/json-suggest.txt", released.JSONKeys[document]())
}

// example has every key of the JSON. In its proof, only the allocation and the
// collections differ by more than noise.
func example() *Result {
	proof := new(Proof)
	for i := range int64(6) {
		proof.Before = append(proof.Before, probe.Usage{CPU: 1000 + 100*i, Bytes: 1000, Collections: 9, PeakRSS: 500})
		proof.After = append(proof.After, probe.Usage{CPU: 1450 - 100*i, Bytes: 300, PeakRSS: 505})
	}
	return &Result{
		Findings: advise.Findings{Total: 1000, Sites: []*advise.Site{
			{Position: advise.Position{Function: "example.com/app.pack", File: "pack.go", Line: 12}, Code: "<script>\x1b[2J", Bytes: 700, Calls: 7, Removable: 700,
				Answer: advise.Patch, Cure: "poolio/gzip", Advice: []string{"One.", "<b>Two.\x1b[2J"},
				Callers: []advise.Caller{{Position: advise.Position{Function: "main.main", File: "main.go", Line: 5}, Bytes: 700}}},
			{Position: advise.Position{Function: "main.main", File: "main.go", Line: 9}, Bytes: 200, Live: 20, Calls: 1, Removable: 90,
				Answer: advise.InDependency, Cure: "a capacity for append", Advice: []string{"Three."},
				Dependency: &advise.Dependency{Module: "example.com/lib", Version: "v1.2.3", Position: advise.Position{Function: "example.com/lib.List", File: "lib.go", Line: 3}}},
		}},
		Patch:   &apply.Summary{Files: []string{"go.mod", "pack.go"}, Diff: "diff --git a/go.mod b/go.mod\n", GoLines: []apply.GoLine{{File: "go.mod", From: "1.24", To: "1.26"}}, Notes: []string{"Four."}},
		Proof:   proof,
		Failure: "five",
	}
}

func TestVersion1IsStillWritten(t *testing.T) {
	got, err := example().JSON()
	if want, _ := os.ReadFile("testdata/v1.json"); err != nil || string(got) != string(want) {
		t.Errorf("%v\n%s", err, got)
	}
}

func TestTextStaysText(t *testing.T) {
	var text strings.Builder
	example().Print(report.Printer{Out: &text})
	dir := report.Dir(t.TempDir())
	if err := dir.Save(example().Report()); err != nil {
		t.Fatal(err)
	}
	page, _ := os.ReadFile(dir.Path(report.PageName))
	if strings.Contains(text.String(), "\x1b") || strings.Contains(string(page), "<script>") || !strings.Contains(string(page), "&lt;b&gt;Two") {
		t.Error("the user's text was taken for markup")
	}
	if !strings.HasPrefix(text.String(), example().Headline()) || !strings.Contains(text.String(), "CPU time within noise, allocation 70% less") {
		t.Error(text.String())
	}
}

func TestHeadline(t *testing.T) {
	of := func(answer advise.Answer, bytes int64) *advise.Site {
		return &advise.Site{Answer: answer, Bytes: bytes, Removable: bytes}
	}
	for want, sites := range map[string][]*advise.Site{
		"There is little to gain: no way was found to remove any of the 1,000 B allocated.":                                                        {of(advise.LeaveIt, 900)},
		"There is little to gain: only about 5% of the 1,000 B allocated can be removed (2% by a patch, 3% by hand).":                              {of(advise.ByHand, 30), of(advise.Patch, 20)},
		"About 99% of the 1,000 B allocated can be removed by a patch.":                                                                            {of(advise.Patch, 1000)},
		"About 70% of the 1,000 B allocated can be removed: 50% by hand, 20% without a pool.":                                                      {of(advise.ByHand, 500), of(advise.NotAPool, 200)},
		"No pool would help much: 90% of the 1,000 B allocated is in small values, results or other modules. Only another design would save that.": {{Answer: advise.NotAPool, Bytes: 900}},
		"No way was found to remove any of the 1,000 B allocated, but 80% is at sites that this source does not have.":                             {of(advise.NotFound, 800)},
	} {
		if got := (&Result{Findings: advise.Findings{Total: 1000, Sites: sites}}).Headline(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestNoiseIsNoGain(t *testing.T) {
	p := example().Proof
	for i := range p.After {
		p.After[i].Bytes, p.After[i].Collections = 990, 9
	}
	if p.Gains() || !example().Proof.Gains() {
		t.Errorf("%+v", p.effects())
	}
}

func TestLossIsNoGain(t *testing.T) {
	for want, after := range map[string]probe.Usage{"": {CPU: 1.1e8, PeakRSS: 11 << 20}, "CPU time": {CPU: 1.3e8, PeakRSS: 10 << 20}, "peak RSS": {CPU: 1e8, PeakRSS: 14 << 20}} {
		p := &Proof{Before: slices.Repeat([]probe.Usage{{CPU: 1e8, Bytes: 1000, PeakRSS: 10 << 20}}, 6), After: slices.Repeat([]probe.Usage{after}, 6)}
		if got := p.Harm(); got != want {
			t.Errorf("%+v: got %q, want %q", after, got, want)
		}
	}
}

func TestDependencyIsShownAtItsOwnLine(t *testing.T) {
	var text strings.Builder
	example().Print(report.Printer{Out: &text})
	if !strings.Contains(text.String(), "2  lib.go:3 ") || !strings.Contains(text.String(), "lib.go:3, in lib.List of example.com/lib; reached from main.go:9") {
		t.Error(text.String())
	}
}
