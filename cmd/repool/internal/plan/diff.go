package plan

import (
	"bytes"
	"path"
	"path/filepath"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
)

func (c *chooser) diff(p apply.Patch) (text []byte) {
	for _, name := range p.Names() {
		short := diffName(c.packageOf(name), filepath.Base(name))
		_, hunks, _ := bytes.Cut(diff.Diff("a/"+short, p[name].Old, "b/"+short, p[name].New), []byte("\n"))
		text = append(text, hunks...)
	}
	return text
}

// diffName names a file as -trimpath does, so that it is the same on every machine.
func diffName(p *stage.Package, file string) string {
	m := p.Module
	switch {
	case m == nil:
		return file
	case m.Version != "":
		return path.Join(m.Path+"@"+m.Version, strings.TrimPrefix(p.Path(), m.Path), file)
	}
	short, _ := gocmd.Within(m.Dir, p.Dir)
	return path.Join(m.Path, filepath.ToSlash(short), file)
}
