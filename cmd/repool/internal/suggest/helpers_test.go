package suggest

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/remedy"
)

// No test may depend on a timing.
func init() { harmOf = func(*remedy.Remedy) string { return "" } }

// inApp makes a copy of testdata/app.txtar the working directory.
func inApp(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds and runs programs")
	}
	archive := readFile(t, filepath.Join(gocmdtest.Library(), "cmd/repool/internal/suggest/testdata/app.txtar"))
	t.Setenv("GOWORK", "off")
	t.Setenv("GOPROXY", "off")
	t.Setenv("REPOOL_CACHE", t.TempDir())
	t.Setenv("TMPDIR", t.TempDir()) // for the reports
	t.Chdir(gocmdtest.UnpackModule(t, archive, "lib"))
}

type outcome struct {
	stdout, stderr string
	err            error
}

// repool runs the sub-command.
func repool(stdin string, args ...string) outcome {
	var stdout, stderr strings.Builder
	cmd := Command()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	err := cmd.Execute()
	return outcome{stdout.String(), stderr.String(), err}
}

// A document is the JSON, as a user would read it.
type document struct {
	Summary  string
	Bytes    float64
	Sites    []site
	Measured float64 `json:"measured_bytes"`
	CPU      struct{ Collector, Allocator float64 }
	Remedies []struct {
		Name string
		Runs int
	}
	Patch *struct{ Files []string }
	Proof *proof
	Build *struct {
		Diff  string
		Proof *proof
	}
}

type proof struct {
	Costs []struct {
		Name          string
		Before, After float64
		Noise         bool
	}
}

type site struct {
	Function, File, Answer, Cure string
	Line                         int
	Bytes                        float64
	PerCall                      float64 `json:"bytes_per_call"`
	Removable                    float64 `json:"removable_bytes"`
	CPU                          float64 `json:"cpu_share"`
	Advice                       []string
}

func decode(t *testing.T, text string, o outcome) (d document) {
	t.Helper()
	if err := json.Unmarshal([]byte(text), &d); err != nil || o.err != nil {
		t.Fatal(o.err, err, o.stderr)
	}
	return d
}

func suggested(t *testing.T, stdin string, args ...string) document {
	t.Helper()
	o := repool(stdin, append([]string{"--json"}, args...)...)
	return decode(t, o.stdout, o)
}

func readFile(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// editFile makes replacements, given as pairs of old and new text.
func editFile(t *testing.T, name string, pairs ...string) {
	t.Helper()
	writeFile(t, name, strings.NewReplacer(pairs...).Replace(readFile(t, name)))
}

func writeFile(t *testing.T, name, text string) {
	t.Helper()
	if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func run(t *testing.T, stdin string, words ...string) {
	t.Helper()
	cmd := exec.Command(words[0], words[1:]...)
	cmd.Stdin = strings.NewReader(stdin)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%q: %v\n%s", words, err, out)
	}
}

func wantError(t *testing.T, o outcome, text string) {
	t.Helper()
	if o.err == nil || !strings.Contains(o.err.Error(), text) {
		t.Errorf("got error %v, want one with %q\n%s", o.err, text, o.stderr)
	}
}

func near(got, want, tolerance float64) bool {
	return got > want/(1+tolerance) && got < want*(1+tolerance)
}
