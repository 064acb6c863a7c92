package rule

import (
	"errors"
	"fmt"
	"go/ast"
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

func read(t *testing.T, name string) string {
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text[strings.Index(string(text), "-- "):])
}

// withList adds the list of an archive's cases.
func withList(archive string) string {
	list := "-- cases.go --\npackage main\n\nvar cases = []struct{ name string; run func(int) any }{\n"
	for _, name := range regexp.MustCompile(`func (case\w+)`).FindAllStringSubmatch(archive, -1) {
		list += fmt.Sprintf("{%q, %[1]s},\n", name[1])
	}
	return strings.Replace(archive, "LIBRARY", gocmdtest.Library(), 1) + list + "}\n"
}

// rewriteLine tries the rules on the first thing on a line that one matches.
func rewriteLine(b *Build, f *source.File, line int) (source.Change, error) {
	for n := range f.Root().Inside() {
		if n.Line() != line {
			continue
		}
		site := &Site{Node: n, Build: b, PerCall: 64 << 10, Callers: callersOf(n)}
		o := site.Try()
		if filepath.Base(f.Name) == "buffer.go" { // lentBuffer would take most of what that rule must refuse
			o = site.try(Rule{Match: buffer})
		}
		if o != nil {
			return o.Change, o.Err
		}
	}
	return source.Change{}, errors.New("THERE IS NOTHING TO REWRITE")
}

// callersOf stands in for a profile. It returns each call that a case in n's file makes of n's
// function, by its name or by a variable.
func callersOf(n source.Node) (chains []Chain) {
	function, ok := source.Is[*ast.FuncDecl](topOf(n))
	for call := range n.File.Root().Inside() {
		syntax, isCall := source.Is[*ast.CallExpr](call)
		if !ok || !isCall {
			continue
		}
		caller, _ := source.Is[*ast.FuncDecl](topOf(call))
		if name := call.At(syntax.Fun).Text(); caller != nil && strings.HasPrefix(caller.Name.Name, "case") && strings.Replace(name, "make", "new", 1) == function.Name.Name {
			chains = append(chains, Chain{[]source.Node{call}, 0.1})
		}
	}
	return chains
}

func TestCases(t *testing.T) {
	var archive string
	names, _ := filepath.Glob("testdata/*.txtar")
	for _, name := range names {
		archive += read(t, name)
	}
	dir := gocmdtest.Unpack(t, withList(archive))
	checkCases(t, dir)
	got, _ := os.ReadFile(filepath.Join(dir, "style", "style.go"))
	if want, _ := os.ReadFile(filepath.Join(dir, "style", "style.golden")); string(got) != string(want) {
		t.Errorf("got:\n%s", got)
	}
}

func TestPanicCostsOneSite(t *testing.T) {
	o := new(Site).try(Rule{"broken", func(*Site) *Candidate {
		return &Candidate{Fix: func() (source.Change, error) { panic("a bug") }}
	}})
	if o == nil || o.Err == nil || !strings.Contains(o.Err.Error(), "a bug") {
		t.Errorf("got %+v", o)
	}
}

// checkCases sees that each case gets the answer that its comment says. The program must then give
// the same results with all the patches, also when the checked mode overwrites what is Put.
func checkCases(t *testing.T, dir string) {
	t.Setenv("GOWORK", "off")
	g, err := gocmd.Find(t.Context(), "go", dir)
	if err != nil {
		t.Fatal(err)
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
	program, err := g.Load(t.Context(), []string{"work"})
	if err != nil {
		t.Fatal(err)
	}
	b := NewBuild(program, source.FilesOf(program))
	var changes source.Change
	for _, f := range b.Files {
		if !gocmd.IsOwn(f.Pkg) {
			continue
		}
		if f.Pkg.IllTyped && f.Pkg.Name != "broken" {
			t.Fatal(f.Pkg.Errors)
		}
		for _, comment := range f.Comments {
			verb, words, _ := strings.Cut(strings.TrimSpace(comment.Text()), ": ")
			if verb != "patch" && verb != "refuse" && verb != "either" {
				continue
			}
			switch change, no := rewriteLine(b, f, program.Fset.Position(comment.Pos()).Line); {
			case no == nil && verb == "refuse":
				t.Errorf("%s was rewritten", b.Where(comment.Pos()))
			case no != nil && (verb == "patch" || !strings.Contains(no.Error(), words) || strings.Contains(no.Error(), "repool failed")):
				t.Errorf("%s was refused because %s", b.Where(comment.Pos()), no)
			case no == nil && !changes.Add(change):
				t.Errorf("%s collides", b.Where(comment.Pos()))
			}
		}
	}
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
}
