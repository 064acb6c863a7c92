package source

import (
	"maps"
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
// they remove goes too. The zero value changes nothing.
type Change struct {
	Edits   []Edit
	Imports []Import

	// Packages has the names of imported packages, by path. One that is left out is
	// taken to be the last word of its path.
	Packages map[string]string
}

// Add makes other a part of c, unless they collide. An edit that both have, such as
// one declaration for two uses, is made once.
func (c *Change) Add(other Change) bool {
	edits := slices.DeleteFunc(slices.Clone(other.Edits), func(e Edit) bool { return slices.Contains(c.Edits, e) })
	if slices.ContainsFunc(edits, func(e Edit) bool { return slices.ContainsFunc(c.Edits, e.collides) }) {
		return false
	}
	c.Edits = append(c.Edits, edits...)
	c.Imports = append(c.Imports, other.Imports...)
	if c.Packages == nil {
		c.Packages = map[string]string{}
	}
	maps.Copy(c.Packages, other.Packages)
	return true
}

func (e Edit) collides(f Edit) bool {
	if e.File != f.File || e.addsLines() && f.addsLines() || e.Start == f.Start && (e.addsLinesBefore() || f.addsLinesBefore()) {
		return false
	}
	return e.Start == f.Start || e.Start < f.End && f.Start < e.End
}

func (e Edit) addsLines() bool { return e.Start == e.End && strings.HasPrefix(e.New, "\n") }

func (e Edit) addsLinesBefore() bool { return e.Start == e.End && strings.HasSuffix(e.New, "\n") }

// Files returns the names of the files that c changes, sorted.
func (c Change) Files() (names []string) {
	for _, e := range c.Edits {
		names = append(names, e.File)
	}
	for _, i := range c.Imports {
		names = append(names, i.File)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// in returns the part of c that is in one file.
func (c Change) in(name string) Change {
	c.Edits = slices.DeleteFunc(slices.Clone(c.Edits), func(e Edit) bool { return e.File != name })
	c.Imports = slices.DeleteFunc(slices.Clone(c.Imports), func(i Import) bool { return i.File != name })
	return c
}
