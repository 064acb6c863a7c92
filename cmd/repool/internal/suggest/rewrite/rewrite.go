// Package rewrite makes the patches of repool suggest: one rewrite a file. Each
// gives up, and says why, unless the program surely behaves as before.
package rewrite

import (
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/patch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/escape"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/locate"
)

const poolio = patch.Library + "/poolio"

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
func (r *Rewriter) checkEditable(f *locate.File) *Refusal {
	switch name := r.Fset.File(f.Pos()).Name(); {
	case !slices.Contains(f.Pkg.GoFiles, name):
		return refuse("%s uses cgo", filepath.Base(f.Name))
	case ast.IsGenerated(f.File) || r.Fset.Position(f.End()).Filename != name:
		return refuse("%s is generated, so the change belongs in its generator", filepath.Base(name))
	case slices.ContainsFunc(r.FilesOf(f.Pkg), func(other *locate.File) bool { return other.Pkg.IllTyped }):
		return refuse("its package, or a test of it, does not compile")
	}
	return nil
}

// An editor collects the edits of one change in one file.
type editor struct {
	*Rewriter
	file *locate.File
	src  []byte
	patch.Change
}

func (r *Rewriter) edit(f *locate.File) *editor {
	src, _ := r.ReadFile(r.Fset.File(f.Pos()).Name()) // it was loaded
	return &editor{Rewriter: r, file: f, src: src}
}

func (e *editor) offset(pos token.Pos) int { return e.Fset.File(pos).Offset(pos) }
func (e *editor) text(n ast.Node) string   { return string(e.src[e.offset(n.Pos()):e.offset(n.End())]) }

func (e *editor) replace(start, end token.Pos, text string) {
	e.Edits = append(e.Edits, patch.Edit{File: e.file.Name, Start: e.offset(start), End: e.offset(end), New: text})
}

// addAfter adds lines after what ends at pos, and after the comment on its line.
func (e *editor) addAfter(pos token.Pos, lines ...string) {
	end := patch.LineEnd(e.src, e.offset(pos))
	e.Edits = append(e.Edits, patch.Edit{File: e.file.Name, Start: end, End: end, New: "\n" + strings.Join(lines, "\n")})
}

// hasComment reports whether a comment lies between two positions.
func (e *editor) hasComment(start, end token.Pos) bool {
	return slices.ContainsFunc(e.file.Comments, func(c *ast.CommentGroup) bool { return start <= c.Pos() && c.Pos() < end })
}

// lookup returns what a name means at pos, or nil.
func (e *editor) lookup(name string, pos token.Pos) types.Object {
	_, object := e.file.Pkg.TypesInfo.Scopes[e.file.File].Innermost(pos).LookupParent(name, pos)
	return object
}

// importAt returns a name for a package that can be used at pos, and imports it if need be.
func (e *editor) importAt(pos token.Pos, importPath string) string {
	for _, spec := range e.file.Imports {
		if name := e.file.Pkg.TypesInfo.PkgNameOf(spec); name.Imported().Path() == importPath && e.lookup(name.Name(), pos) == name {
			return name.Name()
		}
	}
	name := firstFree(path.Base(importPath), func(name string) bool { return mentions(e.file.File, name) || e.isDeclared(name) })
	e.Imports = append(e.Imports, patch.Import{File: e.file.Name, Name: name, Path: importPath})
	return name
}

// isDeclared reports whether a name is taken in the package, with its tests or in any other build.
func (e *editor) isDeclared(name string) bool {
	return slices.ContainsFunc(e.FilesOf(e.file.Pkg), func(f *locate.File) bool { return f.Pkg.Types.Scope().Lookup(name) != nil }) ||
		e.otherBuildWith(e.file, regexp.MustCompile(`\b`+name+`([^.\w"/]|$)`)) != ""
}

// otherBuildWith returns a file that f's package has only in another build, and
// whose text matches. It returns "" if there is none.
func (r *Rewriter) otherBuildWith(f *locate.File, pattern *regexp.Regexp) string {
	for _, name := range f.Pkg.IgnoredFiles {
		if text, err := os.ReadFile(name); filepath.Ext(name) == ".go" && (err != nil || pattern.Match(text)) {
			return filepath.Base(name)
		}
	}
	return ""
}

func mentions(n ast.Node, name string) bool {
	for n := range ast.Preorder(n) {
		if id, ok := n.(*ast.Ident); ok && id.Name == name {
			return true
		}
	}
	return false
}

// firstFree returns name, with a number if it is taken.
func firstFree(name string, taken func(string) bool) string {
	free := name
	for n := 2; taken(free); n++ {
		free = name + strconv.Itoa(n)
	}
	return free
}
