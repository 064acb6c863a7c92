package suggest

import (
	"bytes"
	"errors"
	"net/http"
	"net/http/httptest"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
)

// checkAnswers holds the sites to the comments in sites.go.
func checkAnswers(t *testing.T, d document) {
	t.Helper()
	for i, line := range strings.Split(readFile(t, "sites.go"), "\n") {
		want := regexp.MustCompile(`// ([a-z ]+): (.*)`).FindStringSubmatch(line)
		if want == nil {
			continue
		}
		at := slices.IndexFunc(d.Sites, func(s site) bool { return s.File == "sites.go" && s.Line == i+1 })
		if at < 0 {
			t.Errorf("no site at line %d: %s", i+1, line)
		} else if s := d.Sites[at]; s.Answer != want[1] || !strings.Contains(s.Cure+strings.Join(s.Advice, " "), want[2]) {
			t.Errorf("%s\ngot %+v", line, s)
		}
	}
}

func TestFindPatchAndProve(t *testing.T) {
	const turns = 30
	inApp(t)
	original, out := readFile(t, "sites.go"), t.TempDir()
	o := repool("30\n", "--diff", "--save", "--out", out, "--", "go", "run", ".")
	d := decode(t, readFile(t, filepath.Join(out, jsonName)), o)
	checkAnswers(t, d)

	// The estimates agree with what the program does, and with the measurement.
	var removable float64
	callsInTurn := map[string]float64{"newCompressor": 1, "scratch": 20, "readAll": 10, "copyAll": 25, "render": 6, "clone": 20, "buffered": 200, "grow": 6, "tiny": 10_000}
	for _, s := range d.Sites {
		if calls := callsInTurn[strings.TrimPrefix(s.Function, "main.")]; calls > 0 && s.Bytes > d.Bytes/50 && !near(s.Bytes/s.PerCall, calls*turns, 1) {
			t.Errorf("%s: %.0f calls, want %.0f", s.Function, s.Bytes/s.PerCall, calls*turns)
		}
		if s.Answer == "patch" {
			removable += s.Removable
		}
	}
	cost := d.Proof.Costs[1]
	if cost.Name != "bytes" || cost.Noise || !near(d.Bytes, cost.Before, 0.05) || !near(removable, cost.Before-cost.After, 0.2) {
		t.Errorf("estimated %.0f of %.0f, and measured %+v", removable, d.Bytes, cost)
	}
	if !strings.Contains(strings.ReplaceAll(o.stderr, "\n", " "), d.Summary) || !strings.Contains(d.Summary, "% by a patch, ") || readFile(t, "sites.go") != original {
		t.Errorf("%s\n%s", d.Summary, o.stderr)
	}
	if page := readFile(t, filepath.Join(out, "report.html")); strings.Count(page, "<svg") != 2 || !strings.Contains(page, patchName) || !strings.Contains(page, "<dd>example.com/app</dd>") || !strings.Contains(page, `href="#site-1"`) || !strings.Contains(page, "&amp;page") {
		t.Error("the page lacks a chart, a link or the patch")
	}

	checkBuild(t, d, o)
	t.Setenv("REPOOL_CACHE", "go.mod") // which cannot serve: the rest must work without repool go, and is faster so
	t.Run("older source", func(t *testing.T) { checkOlderSource(t, filepath.Join(out, profileName), d) })

	editFile(t, "sites.go", readFile(t, "sites.go"), original)
	run(t, o.stdout, "git", "apply")
	run(t, "", "go", "mod", "tidy", "-diff")
	if again := suggested(t, "30\n", "--fix", "--", "go", "run", "main.go", "sites.go"); again.Patch != nil || !near(again.Bytes, cost.After, 0.1) {
		t.Errorf("a second run found %+v in %.0f bytes", again.Patch, again.Bytes)
	}
}

// checkBuild checks what the first run says of repool go, and the profile that it saves for that.
func checkBuild(t *testing.T, d document, o outcome) {
	if d.Build == nil || !strings.Contains(d.Build.Diff, "example.com/lib@v1.2.3/lib.go") || !strings.Contains(o.stderr, `"repool go build"`) || strings.Contains(o.stdout, "lib.go\n") {
		t.Fatalf("%+v\n%s", d.Build, o.stderr)
	}
	if all, own := d.Build.Proof.Costs[1].After, d.Proof.Costs[1].After; all >= own {
		t.Errorf("%.0f bytes with the dependency patched too, and %.0f without", all, own)
	}
	p, err := allocs.Read(t.Context(), allocs.SavedName)
	if err != nil {
		t.Fatal(err)
	}
	if text := p.String(); strings.Contains(text, " /") || !strings.Contains(text, " example.com/lib/lib.go:6") {
		t.Errorf("the saved profile has a path of this machine, or lacks a site:\n%s", text)
	}
}

// checkOlderSource reads a profile twice, from a file and a server, after the source has changed.
func checkOlderSource(t *testing.T, file string, first document) {
	p, err := allocs.Read(t.Context(), file)
	if err != nil {
		t.Fatal(err)
	}
	here, _ := os.Getwd()
	for _, f := range p.Function { // as with -trimpath
		f.Filename = strings.Replace(f.Filename, filepath.ToSlash(here), "example.com/app", 1)
	}
	var packed bytes.Buffer
	if err := errors.Join(p.Write(&packed), os.WriteFile(file, packed.Bytes(), 0o666)); err != nil {
		t.Fatal(err)
	}
	editFile(t, "sites.go",
		"type onlyWriter", "// Three\n// more\n// lines.\ntype onlyWriter",
		"func scratch(n int) {\n", "func scratch(n int) {\n\tn++\n\tn--\n",
		"func readAll() {\n", "func readAll() {\n\tsink = nil\n",
		"(sites.go:62)", "(sites.go:68)", "sites.go:69", "sites.go:75", "sites.go:72", "sites.go:78",
		"func tiny()", "var tiny = small\n\nfunc small()", "// not a pool: about 80 B each", "",
		"regexp.MustCompile(", "regexp.QuoteMeta(", "// patch: build it once", "")
	server := httptest.NewServer(http.FileServer(http.Dir(filepath.Dir(file))))
	defer server.Close()
	writeCPUProfile(t, "cpu", map[string]time.Duration{"runtime.gcBgMarkWorker": 3 * time.Second, "runtime.mallocgc": time.Second, "main.work": 6 * time.Second})
	d := suggested(t, "", "--cpu", "cpu", "--allocs", file, server.URL+"/"+profileName, ".")
	checkAnswers(t, d)
	var ofSites float64
	for _, s := range d.Sites {
		ofSites += s.CPU
	}
	if !strings.HasPrefix(d.Summary, "The collector and the allocator take 40% of the CPU time") || d.CPU.Collector != 0.3 || !near(ofSites, 0.4, 0.1) {
		t.Errorf("%s %+v; the sites have %v", d.Summary, d.CPU, ofSites)
	}
	wantError(t, repool("", "--allocs", file, "--cpu", file), "the profile is not of CPU time")
	var missing []string
	for _, s := range d.Sites {
		if s.Answer == "not found" {
			missing = append(missing, s.Function)
		}
	}
	if slices.Sort(missing); !slices.Equal(missing, []string{"main.match", "main.tiny"}) || d.Bytes != 2*first.Bytes {
		t.Errorf("missing %q, of %.0f bytes", missing, d.Bytes)
	}
	wantError(t, repool("", "--allocs", server.URL+"/absent"), "the server answered 404")
	if other := suggested(t, "", "--allocs", file, "./server"); !strings.Contains(other.Summary, "is at sites that this source does not have") {
		t.Errorf("of another program: %s", other.Summary)
	}
	editFile(t, "quick/quick.go", "return total", "return missing")
	o := repool("", "--allocs", file, "./quick")
	if wantError(t, o, "no function in the profile is in this source"); !strings.Contains(o.stderr, "undefined: missing") {
		t.Errorf("the broken package is not named in:\n%s", o.stderr)
	}
	editFile(t, "quick/quick.go", "return missing", "return total")
	wantError(t, repool("", "--allocs", file, "./absent"), "absent is not a package of your modules")
}

func writeCPUProfile(t *testing.T, name string, spent map[string]time.Duration) {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "cpu", Unit: "nanoseconds"}}}
	for function, duration := range spent {
		f := &profile.Function{ID: uint64(len(p.Function) + 1), Name: function}
		l := &profile.Location{ID: f.ID, Line: []profile.Line{{Function: f}}}
		p.Function, p.Location = append(p.Function, f), append(p.Location, l)
		p.Sample = append(p.Sample, &profile.Sample{Location: []*profile.Location{l}, Value: []int64{int64(duration)}})
	}
	var packed strings.Builder
	if err := p.Write(&packed); err != nil {
		t.Fatal(err)
	}
	writeFile(t, name, packed.String())
}

func TestEveryFormOfFunctionIsFound(t *testing.T) {
	inApp(t)
	const file = "forms/odd.v2/odd.go"
	check := func(d document) {
		t.Helper()
		for i, line := range strings.Split(readFile(t, file), "\n") {
			isFound := slices.ContainsFunc(d.Sites, func(s site) bool { return s.File == filepath.FromSlash(file) && s.Line == i+1 && s.Answer == "by hand" })
			if strings.HasSuffix(line, "// site") && !isFound {
				t.Errorf("no site at line %d", i+1)
			}
		}
	}
	out := t.TempDir()
	check(suggested(t, "", "--out", out, "--", "go", "run", "./forms"))
	editFile(t, file, "\nfunc ", "\n// Two more\n// lines.\nfunc ", "\nvar ", "\n\nvar ", "\tvariable(n)\n", "\tvariable(n)\n\tn++\n")
	check(suggested(t, "", "--allocs", filepath.Join(out, profileName)))
}

func TestBenchmarksDoTheSameWorkInEachRun(t *testing.T) {
	inApp(t)
	d := suggested(t, "", "--fix", "--", "go", "test", "-vet=off", "-run", "NONE", "-bench", ".", "-benchtime", "20ms", "./quick")
	if d.Patch == nil {
		t.Fatalf("%+v", d)
	}
	runs := 1
	for _, r := range d.Remedies {
		runs += r.Runs
	}
	if counts := strings.Fields(readFile(t, "quick/counts")); len(counts) != runs+1 || len(slices.Compact(slices.Clone(counts[:runs]))) != 1 { // the last is of the checked mode
		t.Errorf("the runs had the counts %q", counts)
	}
	if !strings.Contains(readFile(t, "quick/quick.go"), "bytePool.Make(n)") || !slices.Equal(d.Patch.Files, []string{"go.mod", filepath.Join("quick", "quick.go")}) {
		t.Errorf("wrote %q", d.Patch.Files)
	}
}

func TestNothingIsWrittenAfterAFailure(t *testing.T) {
	gocmdtest.NeedSlow(t)
	inApp(t)
	fix := func(test string) outcome {
		return repool("", "--fix", "--", "go", "test", "-vet=off", "-run", test, "./quick")
	}
	source, module := readFile(t, "quick/quick.go"), readFile(t, "go.mod")
	o := fix("Allocates")
	wantError(t, o, "no file was changed: with the patch, the command fails (exit status 1), in TestAllocates. The cause is the change at quick")
	if !strings.Contains(o.stderr, "it no longer allocates") {
		t.Errorf("the test's words are not in:\n%s", o.stderr)
	}
	wantError(t, fix("Fails"), "no file was changed: the command fails as it is")
	if readFile(t, "quick/quick.go") != source || readFile(t, "go.mod") != module {
		t.Error("a file was changed")
	}
	editFile(t, "go.mod", "replace github.com/", "// replace github.com/")
	wantError(t, fix("Allocates"), "\n\tgo mod edit -replace github.com/repool-go/repool=")
}

// The program of differs stands for a wrong patch: it looks whether it was built with one.
func TestADifferenceMeansNoPatch(t *testing.T) {
	inApp(t)
	const cause = ". The cause is the change at differs/main.go:"
	original := readFile(t, "differs/main.go")
	for line, want := range map[string]string{
		"run ./differs prints":      `with the patch, the output has "pooled: true" where it had "pooled: false"` + cause,
		"run ./differs misuses":     "with the patch and REPOOL_CHECK=1, the command fails (exit status 1)" + cause,
		"test -run Skips ./differs": "with the patch, the verdict of TestSkips is no longer PASS" + cause,
	} {
		if !*gocmdtest.Slow && !strings.HasSuffix(line, "prints") {
			continue
		}
		o := repool("", strings.Fields("--json --fix -- go "+line)...)
		wantError(t, o, filepath.FromSlash(want))
		var withdrawn []string
		for _, s := range decode(t, o.stdout, outcome{}).Sites {
			if strings.Contains(strings.Join(s.Advice, " "), "because with the patch") {
				withdrawn = append(withdrawn, path.Ext(s.Function))
			}
		}
		if !slices.Equal(withdrawn, []string{".guilty"}) || readFile(t, "differs/main.go") != original {
			t.Errorf("%s: blamed %q", line, withdrawn)
		}
	}
}

func TestTheCheckedRunSparesWhatIsNotThePatchsFault(t *testing.T) {
	gocmdtest.NeedSlow(t)
	inApp(t)
	for _, line := range []string{"test -skip Skips ./differs", "run ./differs dislikes"} {
		if d := suggested(t, "", strings.Fields("--diff -- go "+line)...); d.Patch == nil {
			t.Errorf("%s: no patch for %+v", line, d.Sites)
		}
	}
}

func TestServerUnderLoad(t *testing.T) {
	gocmdtest.NeedSlow(t)
	if runtime.GOOS == "windows" {
		t.Skip("needs a shell")
	}
	inApp(t)
	const load = "touch request; while [ -e request ]; do sleep 0.01; done"
	d := suggested(t, "", "--diff", "--load", load, "--", "go", "run", "./server")
	if d.Proof == nil || !near(d.Proof.Costs[1].Before-d.Proof.Costs[1].After, 1000*8192, 0.05) {
		t.Errorf("%+v, %+v", d.Sites, d.Proof)
	}
	wantError(t, repool("", "--load", "exit 4", "--", "go", "run", "./server"), "the command of --load failed (exit status 4)")
}

func TestRefusals(t *testing.T) {
	inApp(t)
	writeCPUProfile(t, "cpu", nil)
	packed := readFile(t, "cpu")
	for name, text := range map[string]string{
		"cut": packed[:len(packed)-9], "empty": "",
		"text": "heap profile: 1: 16 [1: 16] @ heap/1048576\n1: 16 [1: 16] @ 0x1 0x2\n",
	} {
		writeFile(t, name, text)
	}
	for line, want := range map[string]string{
		"":                             "give a command",
		"-- make test":                 `"make" is not the go command`,
		"-- go build":                  "give go test or go run",
		"-- go test -c":                "runs nothing",
		"-- go test -cover":            "leave out -cover",
		"-- go run":                    "needs a package",
		"-- go run example.com/lib":    "not in your modules",
		"-- go run ./absent":           "absent",
		"-- go test ./server":          "no test or program ran",
		"--diff --fix -- go test":      "none of the others can be",
		"--out go.mod -- go test":      "cannot write to",
		"--allocs cpu -- go test":      "either a command or --allocs",
		"--allocs cpu --load true":     "none of the others can be",
		"--allocs cpu --compare":       "none of the others can be",
		"--cpu cpu -- go test":         "--cpu goes with --allocs",
		"--sarif -- go test":           "need --baseline",
		"--baseline absent -- go test": "--baseline absent: no such file",
		"--tolerance 0.1":              "give a percentage",
		"--memory 512":                 "Give a unit",
		"--memory 512M":                "ambiguous",
		"--heap 1TiB -- go test":       "--heap is above half",
		"--allocs absent.pprof":        "absent.pprof: no such file",
		"--allocs cpu":                 "cpu: the profile is not of allocation",
		"--allocs cut":                 "cut: damaged",
		"--allocs empty":               "empty: not a pprof profile",
		"--allocs text":                "without ?debug=1",
		"--allocs go.mod":              "go.mod: not a pprof profile",
	} {
		wantError(t, repool("", strings.Fields(line)...), want)
	}
}
