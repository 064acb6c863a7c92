package tune

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	profilereport "github.com/repool-go/repool/cmd/repool/internal/profile/present"
	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/cmd/repool/internal/tune/advise"
	"github.com/repool-go/repool/cmd/repool/internal/tune/input"
	"github.com/repool-go/repool/cmd/repool/internal/tune/present"
	"github.com/repool-go/repool/cmd/repool/internal/tune/replay"
	"github.com/repool-go/repool/lab/report"
)

var update = flag.Bool("update", false, "rewrite the fixture")

const savedProfile = "../record/testdata/v1.json"

func tune(stdin string, args ...string) (string, error) {
	var out strings.Builder
	cmd := Command()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(append([]string{}, args...))
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&out)
	err := cmd.Execute()
	return out.String(), err
}

func mustTune(t *testing.T, stdin string, args ...string) string {
	t.Helper()
	out, err := tune(stdin, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

func mustRead(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// The figures in the fixture may change with the library. Its keys may not.
func TestVersion1(t *testing.T) {
	const fixture = "testdata/v1.json"
	got := mustTune(t, "path,Bytes\n/,16 KiB\n\n/,-\n/,40000\n/,100 kB\n", "--sizes", "-", "--rate", "100", "--latency", "50ms", "--memory", "64MiB", "--json")
	if *update {
		if err := os.WriteFile(fixture, []byte(got), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got != mustRead(t, fixture) {
		t.Errorf("it differs from %s:\n%s", fixture, got)
	}
}

func TestEachPoolOfAProfileIsTuned(t *testing.T) {
	var got struct {
		Pools []struct {
			Name           string
			Sizes          struct{ Count, P50, Max int64 }
			Recommendation struct {
				Code    string
				Caveats []string
			}
		}
	}
	dir := t.TempDir()
	out := mustTune(t, "", "--sizes", savedProfile, "--rate", "130", "--latency", "1s", "--json", "--out", dir)
	if err := json.Unmarshal([]byte(out), &got); err != nil || len(got.Pools) != 2 {
		t.Fatalf("%v:\n%s", err, out)
	}
	buffers, readers := got.Pools[0], got.Pools[1]
	if buffers.Name != "main.bufPool" || buffers.Sizes.Count != 1000 || buffers.Sizes.P50 != 1088 || buffers.Sizes.Max != 4352 {
		t.Errorf("%+v", buffers)
	}
	if !strings.Contains(buffers.Recommendation.Code, `Name: "main.bufPool"`) || !strings.Contains(readers.Recommendation.Code, "[T any]") {
		t.Errorf("%+v", got)
	}
	if caveats := strings.Join(readers.Recommendation.Caveats, " "); !strings.Contains(caveats, "2 Puts for 40 Gets") {
		t.Errorf("of a pool that gets nothing back: %q", caveats)
	}
	if page := mustRead(t, dir, report.PageName); strings.Contains(page, "<script>") || strings.Count(page, "<svg") != 6 || mustRead(t, dir, jsonName) != out {
		t.Errorf("the page:\n%s", page)
	}
}

func TestWhatAProfileCannotTellIsSaid(t *testing.T) {
	const pool = `"kind":"sync.Pool","type":"*bytes.Buffer","gets":100,"puts":100,"sizes":[{"bytes":1048576,"count":100}]`
	out := mustTune(t, `{"version":1,"modules":["example.com/app"],"pools":[
		{"name":"example.com/app.pinned","oversized_puts":90,`+pool+`}, {"name":"fmt.ppFree",`+pool+`}]}`, "--sizes", "-", "--json")
	own, foreign, _ := strings.Cut(out, "fmt.ppFree")
	for text, want := range map[string][2]bool{"90% of Puts had used under an eighth": {true, false}, "yours to change": {false, true}} {
		if got := [2]bool{strings.Contains(own, text), strings.Contains(foreign, text)}; got != want {
			t.Errorf("%q: got %v, want %v", text, got, want)
		}
	}
}

func TestAProfileLeadsWithWhatMatters(t *testing.T) {
	pool := func(name, rest string) string {
		return `{"name":"` + name + `","kind":"sync.Pool","type":"*app.T","gets":1000,"puts":1000,"peak_in_use":8,"peak_idle":8,` + rest + `}`
	}
	var steady []string
	for i := range 9 {
		steady = append(steady, pool(fmt.Sprint("app.steady", i), `"sizes":[{"bytes":4194304,"count":1000}]`))
	}
	const pinned = `"oversized_puts":900,"sizes":[{"bytes":1048576,"count":1000}]`
	profile := func(pools ...string) string {
		return `{"version":1,"modules":["app"],"usage":{"nanoseconds":10000000000},"pools":[` + strings.Join(pools, ",") + `]}`
	}

	out := mustTune(t, profile(steady[0]), "--sizes", "-", "--memory", "500MiB")
	if !strings.Contains(out, "> Change nothing") || strings.Contains(out, "package pools") {
		t.Errorf("of a good pool:\n%s", out)
	}
	out = mustTune(t, profile(append(steady, pool("other.pinned", pinned), pool("app.pinned", pinned))...), "--sizes", "-")
	own, foreign, rest := strings.Index(out, "app.pinned"), strings.Index(out, "other.pinned"), strings.Index(out, "app.steady")
	if own < 0 || own > foreign || foreign > rest || !strings.Contains(out, "matters for 2 of 11") || strings.Count(out, "package pools") != 1 || strings.Count(out, "\n") > 70 {
		t.Errorf("of many pools:\n%s", out)
	}
}

func TestTheSummaryGivesNoLimitThatIsNotAdvised(t *testing.T) {
	file, err := input.Read(strings.NewReader("4096\n90000\n"), input.Columns{})
	if err != nil {
		t.Fatal(err)
	}
	f := present.Findings{File: file}
	if f.Advice, err = advise.On(file, advise.Conditions{}, 0); err != nil {
		t.Fatal(err)
	}
	for _, s := range f.Report().Sections {
		if strings.Contains(s.Headline(), "Budget") {
			t.Errorf("%s: %s", s.Name, s.Headline())
		}
	}
}

func TestNamesStayText(t *testing.T) {
	dir := t.TempDir()
	out := mustTune(t, "Export\n<b>size\x1b[2J\n-\n9000\n", "--sizes", "-", "--rate", "50", "--latency", "1s", "--out", dir)
	for _, want := range []string{"Sizes: <b>size\ufffd[2J, which is 9000 on line 4", "Skipped: line 1 (title)", "1 dash", "\npackage pools\n", "GOMEMLIMIT="} {
		if !strings.Contains(out, want) {
			t.Errorf("no %q in:\n%s", want, out)
		}
	}
	if page := mustRead(t, dir, report.PageName); strings.Contains(page, "<b>") || strings.Count(page, "<svg") != 4 {
		t.Errorf("the page:\n%s", page)
	}
}

func TestBadFlagsNameTheCause(t *testing.T) {
	for line, want := range map[string]string{
		"":                                    "--sizes FILE",
		"sizes.txt":                           `"sizes.txt"`,
		"--sizes missing.txt":                 "missing.txt",
		"--sizes testdata":                    "profile.json",
		"--sizes - --rate 5":                  "go together",
		"--sizes - --latency 5s":              "go together",
		"--sizes - --rate NaN":                "--rate",
		"--sizes - --rate -1":                 "--rate",
		"--sizes - --rate Inf":                "--rate",
		"--sizes - --latency 20":              "with its unit",
		"--sizes - --latency 0s":              "above 0",
		"--sizes - --rate 1e6 --latency 1m":   "60,000,000 requests in progress",
		"--sizes - --memory -5MiB":            "negative",
		"--sizes - --memory 512":              "with its unit",
		"--sizes - --memory 512M":             "write MiB",
		"--sizes - --memory 1e30":             "above the limit",
		"--sizes - --out=":                    "directory",
		"--sizes - --out command_test.go/dir": "cannot write",
	} {
		if _, err := tune("1\n", strings.Fields(line)...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
}

// FuzzProfile checks that a profile which is accepted can be shown and tuned.
func FuzzProfile(f *testing.F) {
	f.Add(mustRead(f, savedProfile), uint32(0), false)
	for _, pool := range []string{
		`"gets":1,"sizes":[{"bytes":0,"count":1}]`,
		`"type":"[]uint8","peak_in_use":9007199254740992,"sizes":[{"bytes":68719476736,"count":9007199254740000},{"bytes":1,"count":1}]`,
	} {
		f.Add(`{"version":1,"usage":{"nanoseconds":1},"pools":[{"name":"p",`+pool+`}]}`, uint32(1024), true)
	}
	f.Fuzz(func(t *testing.T, text string, memory uint32, loaded bool) {
		p, err := record.Decode(strings.NewReader(text))
		if err != nil {
			return
		}
		sum := record.New()
		sum.Add(p)
		draw(t, profilereport.Report(report.Fact{}, sum, diagnose.Pools(sum)))
		if err := sum.WriteMisses(io.Discard); err != nil {
			t.Error(err)
		}

		findings := present.Findings{Memory: int64(memory)}
		if findings.File, err = input.Read(strings.NewReader(text), input.Columns{}); err != nil {
			return
		}
		conditions := advise.Conditions{Memory: int64(memory)}
		if loaded {
			conditions.Load = replay.Load{Rate: 100, Latency: 0.1}
		}
		if findings.Advice, err = advise.On(findings.File, conditions, 0); err != nil {
			t.Fatal(err)
		}
		if _, err := findings.JSON(); err != nil {
			t.Error(err)
		}
		draw(t, findings.Report())
		var terminal bytes.Buffer
		if findings.Print(report.Printer{Out: &terminal}); bytes.ContainsAny(terminal.Bytes(), "\x1b\r") {
			t.Errorf("a control code reached the terminal: %q", &terminal)
		}
	})
}

func draw(t *testing.T, r *report.Report) {
	for _, s := range r.AllSections() {
		for _, f := range s.Figures {
			if _, err := f.Chart.SVG(); err != nil {
				t.Errorf("%s: %v", f.Name, err)
			}
		}
	}
}
