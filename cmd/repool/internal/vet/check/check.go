// Package check turns what packages pools and flow have seen into findings:
// one analyzer, in one file, for each kind.
package check

import (
	"cmp"
	"fmt"
	"go/token"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/passes/inspect"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// Default holds the kinds that are almost never wrong.
var Default = []*analysis.Analyzer{
	kind("use-after-put", "report memory that is touched after it went back to its pool", useAfterPut),
	kind("escaping-alias", "report memory that is returned, stored or handed over, yet goes back to its pool", escapingAlias),
	kind("double-put", "report values that can be put in a pool twice", doublePut),
	kind("type-mismatch", "report pools whose New, Put and assertions disagree", typeMismatch),
	kind("short-lived-pool", "report pools that are copied, or die before they are reused", shortLivedPool),
}

// Optional holds the kinds that may point at something done on purpose.
var Optional = []*analysis.Analyzer{
	kind("missing-reset", "report old contents that reach a pooled value's next user", missingReset),
	kind("boxed-put", "report Puts that allocate", boxedPut),
	kind("unbounded-put", "report growable buffers that are pooled at any size", unboundedPut),
	kind("never-put", "report values that are taken from a pool and never go back", neverPut),
}

// Manual is the address of the page that describes the kinds.
const Manual = "https://github.com/repool-go/repool/blob/main/docs/vet.md"

// KindOf returns the kind that a reports, such as "double-put".
func KindOf(a *analysis.Analyzer) string { return strings.TrimPrefix(a.URL, Manual+"#") }

// A checker looks for one kind of fault in one package.
type checker struct {
	*analysis.Pass
	*pools.Inventory
	flow   *flow.Result
	syntax *inspector.Inspector

	kind     string
	findings map[token.Pos]*analysis.Diagnostic
}

func kind(name, doc string, find func(*checker)) *analysis.Analyzer {
	return &analysis.Analyzer{
		Name:     strings.ReplaceAll(name, "-", ""),
		Doc:      doc,
		URL:      Manual + "#" + name,
		Requires: []*analysis.Analyzer{inspect.Analyzer, pools.Analyzer, flow.Analyzer},
		Run: func(pass *analysis.Pass) (any, error) {
			c := &checker{
				Pass:      pass,
				Inventory: pass.ResultOf[pools.Analyzer].(*pools.Inventory),
				flow:      pass.ResultOf[flow.Analyzer].(*flow.Result),
				syntax:    pass.ResultOf[inspect.Analyzer].(*inspector.Inspector),
				kind:      name,
				findings:  map[token.Pos]*analysis.Diagnostic{},
			}
			find(c)
			c.flush()
			return nil, nil
		},
	}
}

// report records a finding, unless there is one at pos already. The caller may
// add to what it returns.
func (c *checker) report(pos token.Pos, format string, args ...any) *analysis.Diagnostic {
	d := &analysis.Diagnostic{
		Pos:      pos,
		Category: c.kind,
		URL:      c.Analyzer.URL,
		Message:  c.kind + ": " + fmt.Sprintf(format, args...),
	}
	if c.findings[pos] == nil {
		c.findings[pos] = d
	}
	return d
}

func (c *checker) flush() {
	if len(c.findings) == 0 {
		return
	}
	ignores := c.findIgnores()
	findings := slices.SortedFunc(maps.Values(c.findings), func(a, b *analysis.Diagnostic) int { return cmp.Compare(a.Pos, b.Pos) })
	for _, d := range findings {
		hasReason, ignored := ignores[c.lineOf(d.Pos)]
		if ignored && hasReason {
			continue
		}
		if ignored {
			d.Message += " (" + ignoreDirective + " needs a reason after the kind)"
		}
		if !c.isEditable(d.Pos) {
			d.SuggestedFixes = nil
		}
		c.Report(*d)
	}
}

// faults returns the faults with one of the given acts, one for each line.
func (c *checker) faults(acts ...flow.Act) []flow.Fault {
	seen := map[line]bool{}
	return slices.DeleteFunc(slices.Clone(c.flow.Faults), func(f flow.Fault) bool {
		if !slices.Contains(acts, f.Act) || f.AfterUse || seen[c.lineOf(f.Pos)] {
			return true
		}
		seen[c.lineOf(f.Pos)] = true
		return false
	})
}
