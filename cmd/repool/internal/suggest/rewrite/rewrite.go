// Package rewrite makes the patches of repool suggest: one rewrite a file. Each
// gives up, and says why, unless the program surely behaves as before.
package rewrite

import (
	"fmt"
	"go/token"
	"os"
	"path/filepath"
	"regexp"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/escape"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/locate"
)

const poolio = source.Library + "/poolio"

// A Rewriter makes changes to one program.
type Rewriter struct {
	*locate.Index
	Escapes *escape.Analyzer

	pools []*slicePool    // that its changes declare
	names map[string]bool // that its changes have taken
}

// New returns a Rewriter of the indexed program.
func New(index *locate.Index) *Rewriter {
	return &Rewriter{Index: index, Escapes: escape.New(index.Program), names: map[string]bool{}}
}

// A Refusal is why a rewrite gave up.
type Refusal struct {
	Why    string         // a clause, such as "it is returned (a.go:12)"
	Escape *escape.Escape // if that is the reason
}

func refuse(format string, args ...any) *Refusal { return &Refusal{Why: fmt.Sprintf(format, args...)} }

func (r *Rewriter) escapes(e *escape.Escape) *Refusal { return &Refusal{"it " + e.Explain(r.At), e} }

// At writes a position for a sentence.
func (r *Rewriter) At(pos token.Pos) string {
	at := r.Fset.Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

// checkEditable refuses a file that is not a person's own text, or that cannot be understood.
func (r *Rewriter) checkEditable(f *source.File) *Refusal {
	if why := f.WhyNotEditable(); why != "" {
		return refuse("%s %s", filepath.Base(f.Name), why)
	}
	return nil
}

// An editor collects the edits of one change in one file.
type editor struct {
	*Rewriter
	file source.Editor
}

func (r *Rewriter) edit(f *source.File) *editor { return &editor{r, f.Edit()} }

// otherBuildWith returns a file that f's package has only in another build, and
// whose text matches. It returns "" if there is none.
func (r *Rewriter) otherBuildWith(f *source.File, pattern *regexp.Regexp) string {
	for _, name := range f.Pkg.IgnoredFiles {
		if text, err := os.ReadFile(name); filepath.Ext(name) == ".go" && (err != nil || pattern.Match(text)) {
			return filepath.Base(name)
		}
	}
	return ""
}
