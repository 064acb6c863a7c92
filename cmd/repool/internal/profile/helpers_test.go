package profile

import (
	"flag"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/gocmdtest"
	"github.com/repool-go/repool/cmd/repool/internal/record"
)

type outcome struct {
	stdout, stderr string
	err            error
	dir            string
}

// repool runs the sub-command.
func repool(t *testing.T, stdin string, args ...string) outcome {
	t.Helper()
	var stdout, stderr strings.Builder
	cmd := Command()
	cmd.SilenceUsage, cmd.SilenceErrors = true, true
	cmd.SetArgs(args)
	cmd.SetIn(strings.NewReader(stdin))
	cmd.SetOut(&stdout)
	cmd.SetErr(&stderr)
	err := cmd.Execute()
	return outcome{stdout: stdout.String(), stderr: stderr.String(), err: err}
}

// profileApp runs a go command in testdata/app. The flags end with go's verb.
func profileApp(t *testing.T, stdin, flags string, args ...string) outcome {
	t.Helper()
	needGo(t)
	dir, words := t.TempDir(), strings.Fields(flags)
	last := len(words) - 1
	o := repool(t, stdin, slices.Concat(words[:last], []string{"--out", dir, "--", "go", words[last], "-C", "testdata/app"}, args)...)
	o.dir = dir
	return o
}

func needGo(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("builds an instrumented standard library")
	}
	t.Setenv("GOWORK", "off")
}

// binaryDir holds the binary that the tests share.
var binaryDir string

func TestMain(m *testing.M) {
	var err error
	if binaryDir, err = os.MkdirTemp("", "repool-profile-test"); err != nil {
		log.Fatal(err)
	}
	defer os.RemoveAll(binaryDir) //nolint:errcheck // it is temporary
	m.Run()
}

// builtApp returns an instrumented binary, which is built once.
func builtApp(t *testing.T) string {
	t.Helper()
	needGo(t)
	binary := filepath.Join(binaryDir, "app.exe")
	if _, err := os.Stat(binary); err == nil {
		return binary
	}
	args := []string{"--check", "--", "go", "build", "-C", "testdata/app", "-o", binary, "-ldflags=-s -w"}
	if *gocmdtest.Slow {
		args = append(args, "-buildmode=pie")
	}
	if o := repool(t, "", args...); o.err != nil {
		t.Fatal(o.err, o.stderr)
	}
	return binary
}

func recording(binary, scene, file string) *exec.Cmd {
	cmd := exec.Command(binary, scene)
	cmd.Env = append(os.Environ(), "REPOOL_PROFILE="+file)
	return cmd
}

func (o outcome) profile(t *testing.T) *record.Profile {
	t.Helper()
	f, err := os.ReadFile(filepath.Join(o.dir, profileName))
	if err != nil {
		t.Fatal(o.err, o.stderr, err)
	}
	p, err := record.Decode(strings.NewReader(string(f)))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func read(t *testing.T, files ...string) *record.Profile {
	t.Helper()
	p, err := record.Read(files...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func poolNamed(t *testing.T, p *record.Profile, name string) *record.Pool {
	t.Helper()
	var names []string
	for _, pool := range p.Pools {
		if names = append(names, pool.Name); pool.Name == name {
			return pool
		}
	}
	t.Fatalf("no pool %q among %q", name, names)
	return nil
}

func wantError(t *testing.T, err error, text string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), text) {
		t.Errorf("got error %v, want one with %q", err, text)
	}
}

var withRace = flag.Bool("with-race", false, "also profile under the race detector, which builds the standard library once more")

func needRace(t *testing.T) {
	t.Helper()
	if !*withRace {
		t.Skip("needs -with-race")
	}
	if out, _ := exec.Command("go", "env", "CGO_ENABLED").Output(); strings.TrimSpace(string(out)) != "1" {
		t.Skip("the race detector needs cgo")
	}
}
