package driver

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/format"
	"go/token"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/packages"
)

// A patch is edits to one file that are made together or not at all.
type patch struct {
	file  string
	size  int // of the file that was analyzed
	edits []edit
}

type edit struct {
	start, end int
	text       string
}

func newPatch(fset *token.FileSet, edits []analysis.TextEdit) patch {
	file := fset.File(edits[0].Pos)
	p := patch{file: file.Name(), size: file.Size()}
	for _, e := range edits {
		p.edits = append(p.edits, edit{file.Offset(e.Pos), file.Offset(e.End), string(e.NewText)})
	}
	return p
}

// isEditable reports whether pos is in the user's own, hand-written code.
func isEditable(pkg *packages.Package, pos token.Pos) bool {
	if pkg.Module != nil && !pkg.Module.Main || pkg.Module == nil && pkg.PkgPath != "command-line-arguments" {
		return false
	}
	return slices.ContainsFunc(pkg.Syntax, func(file *ast.File) bool {
		return file.FileStart <= pos && pos < file.FileEnd && !ast.IsGenerated(file)
	})
}

// add takes in the edits of q, unless one collides with an edit already there.
// The same edit twice, such as one import for two fixes, is made once.
func (p *patch) add(q patch) bool {
	edits := slices.DeleteFunc(slices.Clone(q.edits), func(e edit) bool { return slices.Contains(p.edits, e) })
	for _, e := range edits {
		if slices.ContainsFunc(p.edits, e.collides) {
			return false
		}
	}
	p.file, p.size, p.edits = q.file, q.size, append(p.edits, edits...)
	return true
}

func (e edit) collides(f edit) bool { return e.start == f.start || e.start < f.end && f.start < e.end }

// apply returns the new content of the file.
func (p *patch) apply() ([]byte, error) {
	old, err := os.ReadFile(p.file)
	if err != nil {
		return nil, err
	}
	if len(old) != p.size {
		return nil, fmt.Errorf("%s changed while it was being checked", relative(p.file))
	}
	slices.SortFunc(p.edits, func(a, b edit) int { return cmp.Compare(a.start, b.start) })
	var text []byte
	done := 0
	for _, e := range p.edits {
		text = append(append(text, old[done:e.start]...), e.text...)
		done = e.end
	}
	return format.Source(append(text, old[done:]...))
}

// fix applies the findings' fixes and returns the findings that remain.
// It writes nothing until it has seen that the result compiles.
func (s source) fix(analyzers []*analysis.Analyzer, findings []finding, log io.Writer) ([]finding, error) {
	patches := map[string]*patch{}
	fixed := 0
	for _, f := range findings {
		if f.Fix == "" {
			continue
		}
		if patches[f.patch.file] == nil {
			patches[f.patch.file] = new(patch)
		}
		if patches[f.patch.file].add(f.patch) {
			fixed++
		}
	}
	if fixed == 0 {
		return findings, nil
	}
	s.overlay = map[string][]byte{}
	for file, p := range patches {
		text, err := p.apply()
		if err != nil {
			return nil, fmt.Errorf("no file was changed: %w", err)
		}
		s.overlay[file] = text
	}
	remaining, err := s.analyze(analyzers)
	if err != nil {
		return nil, fmt.Errorf("no file was changed, because the fixes need changes elsewhere: %w", err)
	}
	for _, file := range slices.Sorted(maps.Keys(s.overlay)) {
		if err := replaceFile(file, s.overlay[file]); err != nil {
			return nil, err
		}
	}
	fmt.Fprintf(log, "fixed %s in %s\n", count(fixed, "finding"), count(len(patches), "file"))
	return remaining, nil
}

// replaceFile writes beside the file and renames, so that a full disk cannot
// leave it half written.
func replaceFile(name string, text []byte) error {
	name, err := filepath.EvalSymlinks(name)
	if err != nil {
		return err
	}
	info, err := os.Stat(name)
	if err != nil {
		return err
	}
	temp, err := os.CreateTemp(filepath.Dir(name), ".repool-fix-")
	if err != nil {
		return err
	}
	_, err = temp.Write(text)
	if err = errors.Join(err, temp.Chmod(info.Mode()), temp.Close()); err == nil {
		err = os.Rename(temp.Name(), name)
	}
	if err != nil {
		return errors.Join(err, os.Remove(temp.Name()))
	}
	return nil
}
