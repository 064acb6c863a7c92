package apply

import (
	"bytes"
	"cmp"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// Diff returns the patch as git apply takes it, and the directory to apply it in.
// That is the top of the git repository that has dir and all the files. Without
// one, it is the nearest directory that has them.
func (p Patch) Diff(dir string) (text []byte, root string) {
	p = p.throughLinks()
	root = p.root(dir)
	var out bytes.Buffer
	for _, name := range p.Names() {
		f := p[name]
		short, _ := gocmd.Within(root, name)
		a, b := quote("a/"+filepath.ToSlash(short)), quote("b/"+filepath.ToSlash(short))
		fmt.Fprintf(&out, "diff --git %s %s\n", a, b)
		if f.Old == nil {
			a = "/dev/null"
			out.WriteString("new file mode 100644\n")
		}
		_, hunks, _ := bytes.Cut(diff.Diff(a, f.Old, b, f.New), []byte("\n")) // it has a first line of its own
		out.Write(hunks)
	}
	return out.Bytes(), root
}

// throughLinks names the target of each file that is a link, since git patches a link as a link.
func (p Patch) throughLinks() Patch {
	targets := Patch{}
	for name, f := range p {
		dir := filepath.Dir(name)
		if short, err := filepath.Rel(gocmd.Resolve(dir), gocmd.Resolve(name)); err == nil {
			name = filepath.Join(dir, short)
		}
		targets[name] = f
	}
	return targets
}

func (p Patch) root(dir string) string {
	for name := range p {
		for _, ok := gocmd.Within(dir, name); !ok && dir != filepath.Dir(dir); _, ok = gocmd.Within(dir, name) {
			dir = filepath.Dir(dir)
		}
	}
	return cmp.Or(gocmd.Repository(dir), dir)
}

func quote(name string) string {
	if strings.ContainsAny(name, " \t\n\"\\") {
		return strconv.Quote(name)
	}
	return name
}
