// Package patch changes a user's source. It turns edits across files into a
// Patch, which can be compiled, printed as a diff, and written: all of it or none.
//
// A file keeps its line ends and its byte order mark, and is formatted only if it
// was formatted before.
package patch

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// An Edit replaces a range of bytes. Lines in New end in \n, and are indented as
// if the line of Start were not.
type Edit struct {
	File       string // absolute
	Start, End int
	New        string
}

// An Import is a package that a file must import, if it does not yet.
type Import struct {
	File, Name, Path string // Name is empty for the package's own

	// Replaces, if set, is an import whose name and comments this one takes over.
	Replaces string
}

// A Change is edits that make sense only together. An import whose last use
// they remove goes too.
type Change struct {
	Edits   []Edit
	Imports []Import

	// Packages has the names of imported packages, by path. One that is left out is
	// taken to be the last word of its path.
	Packages map[string]string
}

// A Set is changes that do not collide. The zero value is empty.
type Set struct{ all Change }

// Add adds c, unless it collides with an earlier change. An edit that two
// changes share, such as one declaration for both, is made once.
func (s *Set) Add(c Change) bool {
	edits := slices.DeleteFunc(slices.Clone(c.Edits), func(e Edit) bool { return slices.Contains(s.all.Edits, e) })
	if slices.ContainsFunc(edits, func(e Edit) bool { return slices.ContainsFunc(s.all.Edits, e.collides) }) {
		return false
	}
	s.all.Edits = append(s.all.Edits, edits...)
	s.all.Imports = append(s.all.Imports, c.Imports...)
	if s.all.Packages == nil {
		s.all.Packages = map[string]string{}
	}
	maps.Copy(s.all.Packages, c.Packages)
	return true
}

func (e Edit) collides(f Edit) bool {
	if e.File != f.File || e.addsLines() && f.addsLines() {
		return false
	}
	return e.Start == f.Start || e.Start < f.End && f.Start < e.End
}

func (e Edit) addsLines() bool { return e.Start == e.End && strings.HasPrefix(e.New, "\n") }

// A Patch is the files that change, by their absolute names.
type Patch map[string]File

// A File is the contents before and after. Old is nil if the file is new.
type File struct{ Old, New []byte }

// Patch applies the changes to the files as read returns them.
func (s *Set) Patch(read func(name string) ([]byte, error)) (Patch, error) {
	byFile := map[string]Change{}
	for _, e := range s.all.Edits {
		byFile[e.File] = Change{Edits: append(byFile[e.File].Edits, e)}
	}
	for _, i := range s.all.Imports {
		byFile[i.File] = Change{Edits: byFile[i.File].Edits, Imports: append(byFile[i.File].Imports, i)}
	}
	p := Patch{}
	for name, c := range byFile {
		old, err := read(name)
		if err != nil {
			return nil, err
		}
		c.Packages = s.all.Packages
		edited, err := c.apply(old)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", Relative(name), err)
		}
		p.put(name, old, edited)
	}
	return p, nil
}

func (p Patch) put(name string, old, edited []byte) {
	if !slices.Equal(old, edited) {
		p[name] = File{old, edited}
	}
}

// Names returns the names of the files, sorted.
func (p Patch) Names() []string { return slices.Sorted(maps.Keys(p)) }

// Contents returns the new contents of each file, for an overlay.
func (p Patch) Contents() map[string][]byte {
	contents := map[string][]byte{}
	for name, f := range p {
		contents[name] = f.New
	}
	return contents
}

// Relative shortens a path that is under the working directory.
func Relative(path string) string {
	if dir, err := os.Getwd(); err == nil {
		if short, ok := within(dir, path); ok {
			return short
		}
	}
	return path
}

// within returns the path from dir to a file that is under it.
func within(dir, path string) (string, bool) {
	short, err := filepath.Rel(dir, path)
	return short, err == nil && filepath.IsLocal(short)
}
