package present

import (
	"bytes"
	"encoding/json"
	"math"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
)

// version changes when a key is removed or changes its meaning. docs/suggest.md
// describes the keys.
const version = 1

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

func proofOf(p *Proof) *proof {
	if p == nil {
		return nil
	}
	out := &proof{Before: p.Before, After: p.After}
	for _, e := range p.effects() {
		out.Costs = append(out.Costs, cost{e.key, e.Before.Median, e.After.Median, e.Noise})
	}
	return out
}

// JSON returns the result for programs to read.
func (r *Result) JSON() ([]byte, error) {
	d := document{Version: version, Summary: r.Headline(), Bytes: r.Total, Removable: r.removable(), Sites: []site{}, Patch: r.Patch, Error: r.Failure}
	for _, s := range r.Sites {
		out := site{position: positionOf(s.Position), Share: math.Round(1e4*r.share(s.Bytes)) / 1e4, Bytes: s.Bytes, PerCall: s.PerCall(),
			Live: s.Live, Removable: s.Removable, Answer: s.Answer, Cure: s.Cure, Advice: s.Advice}
		if s.Dependency != nil {
			out.Dependency = &dependency{s.Dependency.Module, s.Dependency.Version, positionOf(s.Dependency.Position)}
		}
		for _, c := range s.Callers {
			out.Callers = append(out.Callers, caller{positionOf(c.Position), c.Bytes})
		}
		d.Sites = append(d.Sites, out)
	}
	if d.Proof, d.Saved = proofOf(r.Proof), r.Saved; r.Build != nil {
		d.Build = &build{r.Build.Diff, r.Build.NeedsProfile, proofOf(r.Build.Proof)}
	}
	var text bytes.Buffer
	out := json.NewEncoder(&text)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	err := out.Encode(d)
	return text.Bytes(), err
}
