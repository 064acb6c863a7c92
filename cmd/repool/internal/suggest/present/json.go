package present

import (
	"bytes"
	"encoding/json"
	"math"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/gate"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
)

// Version changes when a key of the JSON is removed or changes its meaning. docs/suggest.md
// describes the keys.
const Version = 1

type document struct {
	Version   int            `json:"version"`
	Summary   string         `json:"summary"`
	Bytes     int64          `json:"bytes"`
	Removable int64          `json:"removable_bytes"`
	Sites     []site         `json:"sites"`
	Patch     *apply.Summary `json:"patch,omitempty"`
	Proof     *proof         `json:"proof,omitempty"`
	Build     *build         `json:"build,omitempty"`
	Saved     string         `json:"saved,omitempty"`
	Error     string         `json:"error,omitempty"`

	CPU            *cpuShares        `json:"cpu,omitempty"`
	Remedies       []outcome         `json:"remedies,omitempty"`
	Recommendation *recommendation   `json:"recommendation,omitempty"`
	Gate           *verdict          `json:"gate,omitempty"`
	Measured       int64             `json:"measured_bytes,omitempty"`
	Benchmarks     []probe.Benchmark `json:"benchmarks,omitempty"`
	Small          []gate.Site       `json:"small_sites,omitempty"`
}

type cpuShares struct {
	Collector float64 `json:"collector"`
	Allocator float64 `json:"allocator"`
}

// An outcome is a row of the table of remedies.
type outcome struct {
	Name string   `json:"name"`
	Env  []string `json:"env,omitempty"`
	Runs int      `json:"runs"`
	probe.Usage
}

type recommendation struct {
	outcome
	Commands []string `json:"commands,omitempty"`
}

type verdict struct {
	Fails bool        `json:"fails"`
	Work  []gate.Work `json:"work"`
	Grown []growth    `json:"grown,omitempty"`
}

type growth struct {
	position
	Before int64         `json:"before"`
	After  int64         `json:"after"`
	Answer advise.Answer `json:"answer"`
	Cure   string        `json:"cure"`
}

type build struct {
	Diff         string `json:"diff"`
	NeedsProfile bool   `json:"needs_profile"`
	Proof        *proof `json:"proof,omitempty"`
}

type position struct {
	Function string `json:"function"`
	File     string `json:"file"`
	Line     int    `json:"line"`
}

func positionOf(p advise.Position) position {
	return position{p.Function, source.Relative(p.File), p.Line}
}

type site struct {
	position
	Share      float64       `json:"share"`
	Bytes      int64         `json:"bytes"`
	PerCall    int64         `json:"bytes_per_call"`
	Live       int64         `json:"live_bytes"`
	Removable  int64         `json:"removable_bytes"`
	Answer     advise.Answer `json:"answer"`
	Cure       string        `json:"cure"`
	Advice     []string      `json:"advice"`
	Dependency *dependency   `json:"dependency,omitempty"`
	Callers    []caller      `json:"callers,omitempty"`
	Code       string        `json:"code,omitempty"`
	CPU        float64       `json:"cpu_share,omitempty"`
}

type dependency struct {
	Module  string `json:"module"`
	Version string `json:"version,omitempty"`
	position
}

type caller struct {
	position
	Bytes int64 `json:"bytes"`
}

type proof struct {
	Costs  []cost        `json:"costs"`
	Before []probe.Usage `json:"before"`
	After  []probe.Usage `json:"after"`
}

type cost struct {
	Name   string  `json:"name"`
	Before float64 `json:"before"`
	After  float64 `json:"after"`
	Noise  bool    `json:"noise"`
}

func (r *Result) proofOf(change remedy.Change) *proof {
	if r.Comparison == nil || r.Comparison.Of(change) == nil {
		return nil
	}
	one := r.Comparison.Of(change)
	out := &proof{Before: one.Before, After: one.After}
	for _, c := range costs {
		if e := one.Effect(c.of); c.key != "peak_rss_bytes" || e.Before.Median > 0 {
			out.Costs = append(out.Costs, cost{c.key, e.Before.Median, e.After.Median, e.Noise})
		}
	}
	return out
}

func outcomeOf(name string, cpu float64, runs []probe.Usage) outcome {
	median := func(of remedy.Cost) int64 { return int64(remedy.Median(runs, of)) }
	return outcome{Name: name, Runs: len(runs), Usage: probe.Usage{CPU: int64(cpu), Bytes: median(remedy.Bytes),
		Collections: median(remedy.Collections), PeakRSS: median(remedy.PeakRSS), LiveHeap: median(remedy.LiveHeap)}}
}

func (r *Result) addRemedies(d *document) {
	if r.Comparison == nil || r.Comparison.AsIs == nil {
		return
	}
	d.Remedies = []outcome{outcomeOf("as it is", remedy.Median(r.Comparison.AsIs, remedy.CPU), r.Comparison.AsIs)}
	for _, one := range r.measured() {
		out := outcomeOf(one.Name(), r.cpuOf(one), one.After)
		out.Env = one.Setting.Env()
		if d.Remedies = append(d.Remedies, out); one == r.recommended() {
			d.Recommendation = &recommendation{out, r.commands(one)}
		}
	}
}

func (r *Result) addGate(d *document) {
	if r.Gate == nil {
		return
	}
	d.Gate = &verdict{Fails: r.Gate.Fails(), Work: r.Gate.Work}
	for _, g := range r.Grown {
		s := r.siteOf(g)
		d.Gate.Grown = append(d.Gate.Grown, growth{positionOf(s.Position), g.Before, g.After, s.Answer, s.Cure})
	}
}

func rounded(share float64) float64 { return math.Round(1e4*share) / 1e4 }

// JSON returns the result for programs to read.
func (r *Result) JSON() ([]byte, error) {
	record := r.Record()
	d := document{Version: Version, Summary: r.Headline(), Bytes: r.Total, Removable: r.removable(), Sites: []site{}, Patch: r.Patch, Error: r.Failure,
		Proof: r.proofOf(remedy.Patch), Saved: r.Saved, Measured: record.Measured, Benchmarks: record.Benchmarks, Small: record.Small}
	if r.CPU.IsKnown() {
		d.CPU = &cpuShares{rounded(r.CPU.Share(r.CPU.Collector)), rounded(r.CPU.Share(r.CPU.Allocator))}
	}
	for _, s := range r.Sites {
		out := site{position: positionOf(s.Position), Share: rounded(r.share(s.Bytes)), Bytes: s.Bytes, PerCall: s.PerCall(),
			Live: s.Live, Removable: s.Removable, Answer: s.Answer, Cure: s.Cure, Advice: s.Advice, Code: s.Code.Line()}
		if d.CPU != nil {
			out.CPU = rounded(s.Cost * r.CPU.Memory())
		}
		if s.Dependency != nil {
			out.Dependency = &dependency{s.Dependency.Module, s.Dependency.Version, positionOf(s.Dependency.Position)}
		}
		for _, c := range s.Callers {
			out.Callers = append(out.Callers, caller{positionOf(c.Position), c.Bytes})
		}
		d.Sites = append(d.Sites, out)
	}
	if r.Build != nil {
		d.Build = &build{r.Build.Diff, r.Build.NeedsProfile, r.proofOf(remedy.Build)}
	}
	r.addRemedies(&d)
	r.addGate(&d)
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	err := out.Encode(d)
	return text.Bytes(), err
}
