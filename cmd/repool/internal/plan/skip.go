package plan

import (
	"bytes"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/advise"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
)

// A skip is one pattern of --skip.
type skip struct {
	Text     string
	Packages string // a pattern of import paths, or else
	Dir      string // the absolute form of one that starts with a dot, or else
	File     string // the end of an import path and a file's name
	Line     int    // in file; 0 for all
}

var sitePattern = regexp.MustCompile(`^(?:\./)?(.*\.go)(?::(\d+))?$`)

func parseSkips(patterns []string) (all []skip) {
	for _, text := range patterns {
		s := skip{Text: text, Packages: text} // a package too may end in .go
		if site := sitePattern.FindStringSubmatch(text); site != nil {
			s.File = site[1]
			s.Line, _ = strconv.Atoi(site[2]) // 0 if there is none
		} else if dir, err := filepath.Abs(text); err == nil && strings.HasPrefix(text, ".") {
			s.Dir = filepath.ToSlash(dir)
		}
		all = append(all, s)
	}
	return all
}

// has reports whether the skip names a file of p, or a line in it.
func (s skip) has(p *stage.Package, name string) bool {
	return stage.Matches(s.Packages, p.Path()) || s.Dir != "" && stage.Matches(s.Dir, filepath.ToSlash(p.Dir)) || s.File != "" &&
		(strings.HasSuffix("/"+p.Path()+"/"+name, "/"+s.File) || strings.HasSuffix("/"+diffName(p, name), "/"+s.File))
}

func (s skip) isIn(p *stage.Package) bool {
	return slices.ContainsFunc(p.GoFiles, func(name string) bool { return s.has(p, name) })
}

// isSkipped reports whether a site is to be left alone, or its patch would change one that is.
func (c *chooser) isSkipped(site *advise.Site) bool {
	for _, name := range append(site.Change.Files(), site.File) {
		p := c.packageOf(name)
		for _, s := range c.skips {
			if p != nil && s.has(p, filepath.Base(name)) && (s.Line == 0 || name == site.File && s.Line == site.Line || c.changesLine(site.Change, name, s.Line)) {
				return true
			}
		}
	}
	return false
}

// changesLine takes a new path for an import to change every line of its file.
func (c *chooser) changesLine(change source.Change, name string, line int) bool {
	text, err := c.ReadFile(name)
	lineAt := func(offset int) int { return 1 + bytes.Count(text[:offset], []byte("\n")) }
	return err != nil ||
		slices.ContainsFunc(change.Imports, func(i source.Import) bool { return i.File == name && i.Replaces != "" }) ||
		slices.ContainsFunc(change.Edits, func(e source.Edit) bool { return e.File == name && lineAt(e.Start) <= line && line <= lineAt(e.End) })
}

// packageOf returns a package in the directory of a file, or nil.
func (c *chooser) packageOf(name string) *stage.Package {
	for _, p := range c.Packages {
		if p.Dir == filepath.Dir(name) { // the main package of a test comes after its others
			return p
		}
	}
	return nil
}
