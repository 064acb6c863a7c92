// Package check turns what packages pools and flow have seen into findings:
// one analyzer, in one file, for each kind.
package check

import (
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

// A kind is one kind of finding.
type kind struct {
	name, doc string
	find      func(*checker)
}

var defaultKinds = []kind{
	{"use-after-put", "report memory that is used after it went back to its pool", useAfterPut},
	{"escaping-alias", "report memory that goes back to its pool, but is also returned, stored or handed over", escapingAlias},
	{"double-put", "report values that can be put in a pool twice", doublePut},
	{"type-mismatch", "report pools whose New, Put and assertions disagree", typeMismatch},
	{"short-lived-pool", "report pools that are copied, or are dropped before they reuse anything", shortLivedPool},
}

var optionalKinds = []kind{
	{"missing-reset", "report old contents that reach a pooled value's next user", missingReset},
	{"boxed-put", "report Puts that allocate", boxedPut},
	{"unbounded-put", "report growable buffers that are pooled at any size", unboundedPut},
	{"never-put", "report values that are taken from a pool and never go back", neverPut},
	{"never-get", "report pools that are given values, but are passed over when one is needed", neverGet},
	{"pinned-memory", "report pooled slices that keep old elements, or the rest of a large array, alive", pinnedMemory},
	{"wrong-size", "report slices that go back to a pool at another size than its Gets count on", wrongSize},
	{"foreign-put", "report memory that goes into a pool while its owner may still use it", foreignPut},
}

var (
	// Default reports the sure findings of the kinds that are always faults.
	Default = analyzers(defaultKinds)

	// Uncertain reports the other findings of those kinds.
	Uncertain = analyzer("uncertain", "report findings of the default kinds that may not be real", true, defaultKinds...)

	// Optional reports what may be done on purpose, or may not be real.
	Optional = append(analyzers(optionalKinds), Uncertain)
)

// Manual is the address of the page that describes the kinds.
const Manual = "https://github.com/repool-go/repool/blob/main/docs/vet.md"

// KindOf returns the kind that a reports, such as "double-put".
func KindOf(a *analysis.Analyzer) string { return strings.TrimPrefix(a.URL, Manual+"#") }

// A checker looks for one kind of fault in one package.
type checker struct {
	*analysis.Pass
	*pools.Inventory
	flow  *flow.Result
	files []*source.File
	trace *trace.Tracer

	kind     string
	findings map[token.Pos]*finding
}

type finding struct {
	analysis.Diagnostic
	doubt flow.Doubt
}

func analyzers(kinds []kind) (all []*analysis.Analyzer) {
	for _, k := range kinds {
		all = append(all, analyzer(k.name, k.doc, false, k))
	}
	return all
}

func analyzer(name, doc string, uncertain bool, kinds ...kind) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     strings.ReplaceAll(name, "-", ""),
		Doc:      doc,
		URL:      Manual + "#" + name,
		Requires: []*analysis.Analyzer{pools.Analyzer, flow.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			files := source.FilesOfPass(pass)
			for _, k := range kinds {
				c := &checker{
					Pass:      pass,
					Inventory: pass.ResultOf[pools.Analyzer].(*pools.Inventory),
					flow:      pass.ResultOf[flow.Analyzer].(*flow.Result),
					files:     files,
					kind:      k.name,
					findings:  map[token.Pos]*finding{},
				}
				c.trace = trace.New(c.Inventory, c.flow)
				k.find(c)
				c.flush(uncertain)
			}
			return nil, nil
		},
	}
}

// report records a finding, unless there is one at pos already. The caller may
// add to what it returns.
func (c *checker) report(pos token.Pos, format string, args ...any) *finding {
	f := &finding{Diagnostic: analysis.Diagnostic{
		Pos:      pos,
		Category: c.kind,
		URL:      Manual + "#" + c.kind,
		Message:  c.kind + ": " + fmt.Sprintf(format, args...),
	}}
	if c.findings[pos] == nil {
		c.findings[pos] = f
	}
	return f
}

// suggest offers the edits that fix makes, in the file that has pos.
func (c *checker) suggest(d *finding, message string, pos token.Pos, fix func(source.Editor)) {
	e := c.fileAt(pos).Edit()
	if fix(e); e.WhyNotEditable() == "" {
		d.SuggestedFixes = append(d.SuggestedFixes, analysis.SuggestedFix{Message: message, TextEdits: e.TextEdits()})
	}
}

// flush hands either the sure findings or the uncertain ones to the driver.
func (c *checker) flush(uncertain bool) {
	maps.DeleteFunc(c.findings, func(_ token.Pos, f *finding) bool { return (f.doubt != "") != uncertain })
	if len(c.findings) == 0 {
		return
	}
	ignores := c.findIgnores()
	for _, pos := range slices.Sorted(maps.Keys(c.findings)) {
		f := c.findings[pos]
		hasReason, ignored := ignores[c.lineOf(pos)]
		if ignored && hasReason {
			continue
		}
		if uncertain {
			f.Message += " (uncertain: " + string(f.doubt) + ")"
		}
		if ignored {
			f.Message += " (" + ignoreDirective + " needs a reason after the kind)"
		}
		if uncertain {
			f.SuggestedFixes = nil
		}
		c.Report(f.Diagnostic)
	}
}
