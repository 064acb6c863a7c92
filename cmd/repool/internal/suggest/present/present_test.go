package present

import (
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
	"github.com/repool-go/repool/internal/released"
	"github.com/repool-go/repool/lab/report"
)

func TestReleasedKeys(t *testing.T) {
	released.Check(t, "../../../../../api/json-suggest.txt", released.JSONKeys[document]())
}

// example has every key of the first release's JSON. In its proof, only the allocation and the
// collections differ by more than noise.
func example() *Result {
	proof := &remedy.Remedy{Change: remedy.Patch}
	for i := range int64(6) {
		proof.Before = append(proof.Before, probe.Usage{CPU: 1000 + 100*i, Bytes: 1000, Collections: 9, PeakRSS: 500})
		proof.After = append(proof.After, probe.Usage{CPU: 1450 - 100*i, Bytes: 300, PeakRSS: 505})
	}
	return &Result{
		Findings: advise.Findings{Total: 1000, Sites: []*advise.Site{
			{Position: advise.Position{Function: "example.com/app.pack", File: "pack.go", Line: 12}, Code: advise.Excerpt{First: 12, Lines: []string{"<script>\x1b[2J"}}, Bytes: 700, Calls: 7, Removable: 700,
				Answer: advise.Patch, Cure: "poolio/gzip", Advice: []string{"One.", "<b>Two.\x1b[2J"},
				Callers: []advise.Caller{{Position: advise.Position{Function: "main.main", File: "main.go", Line: 5}, Bytes: 700}}},
			{Position: advise.Position{Function: "main.main", File: "main.go", Line: 9}, Bytes: 200, Live: 20, Calls: 1, Removable: 90,
				Answer: advise.InDependency, Cure: "a capacity for append", Advice: []string{"Three."},
				Dependency: &advise.Dependency{Module: "example.com/lib", Version: "v1.2.3", Position: advise.Position{Function: "example.com/lib.List", File: "lib.go", Line: 3}}},
		}},
		Patch:      &apply.Summary{Files: []string{"go.mod", "pack.go"}, Diff: "diff --git a/go.mod b/go.mod\n", GoLines: []apply.GoLine{{File: "go.mod", From: "1.24", To: "1.26"}}, Notes: []string{"Four."}},
		Comparison: &remedy.Comparison{AsIs: proof.Before, Remedies: []*remedy.Remedy{proof}},
		Failure:    "five",
	}
}

// Keys may be added. The summary is for people, and has gained a sentence.
func TestVersion1IsStillWritten(t *testing.T) {
	text, err := example().JSON()
	released, _ := os.ReadFile("testdata/v1.json")
	if err != nil || len(released) == 0 {
		t.Fatal(err)
	}
	var check func(path string, got, want gjson.Result)
	check = func(path string, got, want gjson.Result) {
		switch {
		case want.IsObject() || want.IsArray():
			want.ForEach(func(key, value gjson.Result) bool {
				check(path+"."+key.String(), got.Get(key.String()), value)
				return true
			})
		case got.Raw != want.Raw && (path != ".summary" || !strings.HasSuffix(got.Str, want.Str)):
			t.Errorf("%s is %s, and was %s", path, got.Raw, want.Raw)
		}
	}
	check("", gjson.ParseBytes(text), gjson.ParseBytes(released))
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
	if !strings.HasPrefix(text.String(), example().costSentence()) || !strings.Contains(text.String(), "CPU time within noise, allocation 70% less") {
		t.Error(text.String())
	}
}

func TestAllocationSentence(t *testing.T) {
	of := func(answer advise.Answer, bytes int64) *advise.Site {
		return &advise.Site{Answer: answer, Bytes: bytes, Removable: bytes}
	}
	for want, sites := range map[string][]*advise.Site{
		"Pools have little to gain: no way was found to remove any of the 1,000 B allocated.":                                                      {of(advise.LeaveIt, 900)},
		"Pools have little to gain: only about 5% of the 1,000 B allocated can be removed (2% by a patch, 3% by hand).":                            {of(advise.ByHand, 30), of(advise.Patch, 20)},
		"About 99% of the 1,000 B allocated can be removed by a patch.":                                                                            {of(advise.Patch, 1000)},
		"About 70% of the 1,000 B allocated can be removed: 50% by hand, 20% without a pool.":                                                      {of(advise.ByHand, 500), of(advise.NotAPool, 200)},
		"No pool would help much: 90% of the 1,000 B allocated is in small values, results or other modules. Only another design would save that.": {{Answer: advise.NotAPool, Bytes: 900}},
		"No way was found to remove any of the 1,000 B allocated, but 80% is at sites that this source does not have.":                             {of(advise.NotFound, 800)},
	} {
		if got := (&Result{Findings: advise.Findings{Total: 1000, Sites: sites}}).allocationSentence(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestCostSentence(t *testing.T) {
	const take = "The collector and the allocator take 44% of the CPU time, and "
	cpu := allocs.CPU{Total: time.Second, Collector: 320 * time.Millisecond, Allocator: 120 * time.Millisecond}
	cured := []*advise.Site{{Cost: 0.5, Bytes: 100, Removable: 50}}
	for want, r := range map[string]*Result{
		"What the collector and the allocator cost in CPU time is not known: give a CPU profile with --cpu.":     {},
		"What the collector and the allocator cost in CPU time is not known, because the profile is too short.":  {Command: "go test"},
		take + "you can win up to 24% by four times the GOGC, for more memory.":                                  {Findings: advise.Findings{CPU: cpu}},
		take + "you can win about 11% by the cures below, or up to 24% by four times the GOGC, for more memory.": {Findings: advise.Findings{CPU: cpu, Sites: cured}},
		take + "with the patch and GOGC=400 GOMEMLIMIT=90MiB the run took 40% less.":                             {Findings: advise.Findings{CPU: cpu}, Patch: new(apply.Summary), Comparison: compared()},
	} {
		if got := r.costSentence(); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

// compared is a comparison in which the patch and a setting are best together.
func compared() *remedy.Comparison {
	runs := func(cpu, mib int64) []probe.Usage {
		return slices.Repeat([]probe.Usage{{CPU: cpu * 1e7, Bytes: 1 << 30, PeakRSS: mib << 20, LiveHeap: 10 << 20}}, 3)
	}
	asIs, setting := runs(100, 30), remedy.Setting{GOGC: 400, LimitMiB: 90}
	return &remedy.Comparison{AsIs: asIs, Remedies: []*remedy.Remedy{
		{Change: remedy.Patch, Before: asIs, After: runs(80, 29)},
		{Setting: setting, Before: asIs, After: runs(78, 60)},
		{Change: remedy.Patch, Setting: setting, Before: asIs, After: runs(60, 58)},
	}}
}

func TestTheReportEndsWithWhatToPaste(t *testing.T) {
	r := example()
	r.Comparison, r.PatchFile = compared(), "/my reports/suggest.patch"
	var text strings.Builder
	r.Print(report.Printer{Out: &text})
	if !strings.HasSuffix(text.String(), "\ngit apply '/my reports/suggest.patch'\nexport GOGC=400 GOMEMLIMIT=90MiB\n\n") || !strings.Contains(text.String(), "live heap of 10 MiB") {
		t.Error(text.String())
	}
	r.Patch = nil // as after a loss
	if got := r.recommendation().Code; got != "export GOGC=400 GOMEMLIMIT=90MiB" {
		t.Error(got)
	}
}

func TestFilesWithOneNameAreToldApart(t *testing.T) {
	var r Result
	for _, name := range []string{"/m/a/v1/codec.go", "/m/b/v1/codec.go", "/m/c/codec.go", "/m/c/main.go", "/m/c/main.go"} {
		r.Sites = append(r.Sites, &advise.Site{Position: advise.Position{File: name, Line: 1}})
	}
	var got []string
	for _, s := range r.Sites {
		got = append(got, r.place(s.Position))
	}
	if want := "a/v1/codec.go:1 b/v1/codec.go:1 c/codec.go:1 main.go:1 main.go:1"; strings.Join(got, " ") != want {
		t.Error(got)
	}
}

func TestDependencyIsShownAtItsOwnLine(t *testing.T) {
	var text strings.Builder
	example().Print(report.Printer{Out: &text})
	if !strings.Contains(text.String(), "2  lib.go:3 ") || !strings.Contains(text.String(), "lib.go:3, in lib.List of example.com/lib; reached from main.go:9") {
		t.Error(text.String())
	}
}

func TestSARIFOfTheGate(t *testing.T) {
	r := example()
	r.Sites[0].Cure = "repool.Slices[struct{}]"
	r.Gate = &gate.Verdict{Tolerance: 0.1, Work: []gate.Work{{Before: 500, After: 1000, Fails: true}}}
	for want, grown := range map[string][]gate.Growth{"allocs.json:1": nil, "pack.go:12": {{Index: 0, Before: 200, After: 700}}} {
		var text strings.Builder
		r.Grown = grown
		if err := r.WriteSARIF(&text, "allocs.json"); err != nil {
			t.Fatal(err)
		}
		result := gjson.Get(text.String(), "runs.0.results.0")
		at := result.Get("locations.0.physicalLocation")
		if !strings.HasSuffix(at.Get("artifactLocation.uri").Str+":"+at.Get("region.startLine").Raw, want) {
			t.Error(text.String())
		}
		if message := result.Get("message.text").Str; grown != nil && !strings.Contains(message, `700 B for the same work as 200 B before. Patch: repool.Slices\[struct{{}}\].`) {
			t.Error(message)
		}
	}
}
