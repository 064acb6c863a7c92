package rule

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// unpackCases returns a module of all the archives in testdata.
func unpackCases(t *testing.T) string {
	var archive string
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		text, err := os.ReadFile(name)
		if err != nil {
			t.Fatal(err)
		}
		archive += string(text[strings.Index(string(text), "-- "):])
	}
	list := "-- cases.go --\npackage main\n\nvar cases = []struct{ name string; run func(int) any }{\n"
	for _, name := range regexp.MustCompile(`func (case\w+)`).FindAllStringSubmatch(archive, -1) {
		list += fmt.Sprintf("{%q, %[1]s},\n", name[1])
	}
	return gocmdtest.Unpack(t, strings.Replace(archive, "LIBRARY", gocmdtest.Library(), 1)+list+"}\n")
}

// rewriteLine tries the rules on the first thing on a line that one matches.
func rewriteLine(b *Build, f *source.File, line int) (source.Change, error) {
	for n := range f.Root().Inside() {
		if n.Line() != line {
			continue
		}
		if o := (&Site{Node: n, Build: b, PerCall: 64 << 10}).Try(); o != nil {
			return o.Change, o.Err
		}
	}
	return source.Change{}, errors.New("THERE IS NOTHING TO REWRITE")
}

// Each case gets the answer that its comment says. The program then gives the same
// results with all the patches, also when the checked mode overwrites what is Put.
func TestCases(t *testing.T) {
	t.Setenv("GOWORK", "off")
	g, err := gocmd.Find(t.Context(), "go", unpackCases(t))
	if err != nil {
		t.Fatal(err)
	}
	program, err := g.Load(t.Context(), []string{"work"})
	if err != nil {
		t.Fatal(err)
	}
	r := NewBuild(program, source.FilesOf(program))
	var changes source.Change
	for _, f := range r.Files {
		if !gocmd.IsOwn(f.Pkg) {
			continue
		}
		if f.Pkg.IllTyped && f.Pkg.Name != "broken" {
			t.Fatal(f.Pkg.Errors)
		}
		for _, comment := range f.Comments {
			verb, words, _ := strings.Cut(strings.TrimSpace(comment.Text()), ": ")
			if verb != "patch" && verb != "refuse" {
				continue
			}
			switch change, no := rewriteLine(r, f, program.Fset.Position(comment.Pos()).Line); {
			case no == nil && verb == "refuse":
				t.Errorf("%s was rewritten", r.Where(comment.Pos()))
			case no != nil && (verb == "patch" || !strings.Contains(no.Error(), words)):
				t.Errorf("%s was refused because %s", r.Where(comment.Pos()), no.Error())
			case no == nil && !changes.Add(change):
				t.Errorf("%s collides", r.Where(comment.Pos()))
			}
		}
	}

	run := func(env ...string) []string {
		g.Env = env
		out, err := g.Output(t.Context(), "run", ".")
		if err != nil {
			t.Fatal(err)
		}
		return strings.Split(string(out), "\n")
	}
	before := run()
	p, err := apply.Drafter[source.Change]{Go: g, Patterns: []string{"work"}, ReadFile: program.ReadFile,
		Change: func(c source.Change) source.Change { return c }}.Patch(t.Context(), []source.Change{changes})
	if err == nil {
		err = p.Write()
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, after := range [][]string{run(), run("REPOOL_CHECK=1")} {
		for i := range before {
			if after[i] != before[i] {
				t.Errorf("before: %s\nafter:  %s", before[i], after[i])
			}
		}
	}
	got := p[filepath.Join(g.Dir, "style", "style.go")].New
	if want, _ := os.ReadFile(filepath.Join(g.Dir, "style", "style.golden")); string(got) != string(want) {
		t.Errorf("got:\n%s", got)
	}
}
