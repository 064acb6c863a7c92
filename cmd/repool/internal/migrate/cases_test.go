package migrate

import (
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/present"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/rewrite"
)

var (
	update = flag.Bool("update", false, "write testdata/style.golden")
)

// savings are ways in which an editor may have saved style.go.
var savings = map[string]func(string) string{
	"crlf": func(s string) string { return strings.ReplaceAll(s, "\n", "\r\n") },
	"bom":  func(s string) string { return "\uFEFF" + s },
}

func allCases(t *testing.T, withForms bool) string {
	files := archives(t, "style", "moves", "stays", "seen")
	if withForms {
		files += "-- forms.go --\n" + everyForm()
	}
	return files
}

func planned(t *testing.T) *session {
	t.Helper()
	var stderr strings.Builder
	s := &session{options: new(options), stdout: io.Discard, stderr: &stderr}
	if err := s.plan(t.Context(), nil); err != nil || strings.Contains(stderr.String(), "does not compile") {
		t.Fatal(err, stderr.String())
	}
	return s
}

// Each pool gets the answer that its comment says. The patch has the right types, and
// a second run finds nothing to move. Nothing is compiled.
func TestCases(t *testing.T) {
	files := allCases(t, true)
	const rest = "\ntype item struct{ n int }\n"
	style := strings.NewReplacer("-- style.go --\n", "", "package main", "package style", "func case", "func use").Replace(archives(t, "style")) + rest
	for name, save := range savings {
		files += "-- " + name + "/style.go --\n" + save(style)
	}
	enter(t, files+"-- plain/style.go --\n"+style+"-- unformatted/style.go --\n"+style+"var  x=1\n")
	s := planned(t)
	pools := s.result(nil, nil).Pools
	checkComments(t, pools)

	// A change to this number is fewer or more programs that can move.
	if n := len(slices.DeleteFunc(slices.Clone(pools), func(p present.Pool) bool { return p.File != "forms.go" || !p.Moves })); n != 205 {
		t.Errorf("%d of the forms move", n)
	}
	for _, p := range pools {
		if slices.Contains([]string{"app.compared.lines", "app/tested.Config.unnamed", "app.late"}, p.Declared) && p.Name != "" {
			t.Errorf("%s got a Name, which could be seen", p.Declared)
		}
	}
	if err := patchOf(t, s).Write(); err != nil {
		t.Fatal(err)
	}
	golden := filepath.Join(testdata, "style.golden")
	if *update {
		if err := os.WriteFile(golden, []byte(readFile(t, "style.go")), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got := readFile(t, "style.go"); got != readFile(t, golden) {
		t.Errorf("got:\n%s", got)
	}
	for name, save := range savings {
		if got := readFile(t, name+"/style.go"); got != save(strings.ReplaceAll(readFile(t, "plain/style.go"), "app/plain", "app/"+name)) {
			t.Errorf("%s: got %q", name, got)
		}
	}

	again := planned(t).result(nil, nil).Pools
	if staying := slices.DeleteFunc(pools, func(p present.Pool) bool { return p.Moves }); len(again) != len(staying) {
		t.Errorf("%d pools stayed, and a second run finds %d", len(staying), len(again))
	}
	for _, p := range again {
		if p.Moves {
			t.Errorf("a second run moves %+v", p)
		}
	}
}

func patchOf(t *testing.T, s *session) apply.Patch {
	t.Helper()
	p, err := apply.Make(rewrite.Change(s.plans), s.source.ReadFile)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestFinalizers(t *testing.T) {
	enter(t, archives(t, "finalizers"))
	checkComments(t, planned(t).result(nil, nil).Pools)
}

func TestOtherBuilds(t *testing.T) {
	gocmdtest.NeedSlow(t)
	enter(t, archives(t, "builds"))
	s := planned(t)
	checkComments(t, s.result(nil, nil).Pools)
	p := patchOf(t, s)
	if err := s.source.CheckOthers(t.Context(), p); err != nil {
		t.Fatal(err)
	}
	special, _ := filepath.Abs("tags/special.go")
	if text := string(p[special].New); strings.Contains(text, "sync.Pool") || !strings.Contains(text, `Name: "app/tags.twice"`) {
		t.Errorf("got:\n%s", text)
	}
	delete(p, special)
	if err := s.source.CheckOthers(t.Context(), p); err == nil || !strings.Contains(err.Error(), "-tags=special") {
		t.Errorf("without one file, got %v", err)
	}
}

var verdict = regexp.MustCompile(`// (moves|stays|either):? ?([^\r\n]*)`)

func checkComments(t *testing.T, pools []present.Pool) {
	t.Helper()
	wanted := map[string][]string{}
	err := filepath.WalkDir(".", func(name string, _ fs.DirEntry, err error) error {
		if filepath.Ext(name) == ".go" {
			for i, line := range strings.Split(readFile(t, name), "\n") {
				if match := verdict.FindStringSubmatch(line); match != nil {
					wanted[fmt.Sprintf("%s:%d", name, i+1)] = match[1:]
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	listed := map[string]bool{}
	for _, p := range pools {
		at := p.Where()
		listed[at] = true
		switch want := wanted[at]; {
		case want == nil,
			want[0] == "moves" && (!p.Moves || !strings.HasPrefix(p.Type, want[1])),
			want[0] == "stays" && (p.Moves || !strings.Contains(p.Reason, want[1])):
			t.Errorf("%s: want %q, got %+v", at, want, p)
		}
	}
	for at := range wanted {
		if !listed[at] {
			t.Errorf("%s is not listed", at)
		}
	}
}

var address = regexp.MustCompile(`0x[0-9a-f]{5,}`)

// The program gives the same results with the patch, and its pools have their names and sizes.
func TestBehaviourStays(t *testing.T) {
	skipIfShort(t)
	enter(t, allCases(t, *gocmdtest.Slow))
	// Without inlining, the compiler crashes on some pointers to arrays.
	results := func() string { return address.ReplaceAllString(run(t, "", "go", "run", "-gcflags=-l", "."), "address") }
	before := results()
	r := migrated(t, "--fix")
	if i := slices.IndexFunc(r.Pools, func(p present.Pool) bool { return strings.Contains(p.Reason, "would not compile") }); i >= 0 {
		t.Fatalf("%+v", r.Pools[i])
	}
	after, names, _ := strings.Cut(results(), "\npool ")
	afterLines := strings.Split(after, "\n")
	for i, line := range strings.Split(strings.TrimSpace(before), "\n") {
		if line != afterLines[i] {
			t.Errorf("before: %s\nafter:  %s", line, afterLines[i])
		}
	}
	for _, want := range []string{"app.blocks 1024", "app.buffers 112", "app.classes 128", "app.floats 32", "app.writers 32", "app.server.replies 0",
		"app.server.requests 0", "app.server.contexts 0", "app.left 0", "app.right 0", "app.byName 0", "app.typed.pool 0", "app/internal/store.Things 0"} {
		if !strings.Contains("pool "+names, "pool "+want+"\n") {
			t.Errorf("no %q in the live pools", want)
		}
	}
}
