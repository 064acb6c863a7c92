//go:build go1.26

package repool

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/repool-go/repool/internal/race"
)

// The corpus is built as this test is, with or without the race detector.
func TestCheckedModeOnTheCorpus(t *testing.T) {
	binary, flag := filepath.Join(t.TempDir(), "misuse.exe"), "-race=false"
	if race.Enabled {
		flag = "-race"
	}
	if out, err := goTool(t, "build", flag, "-o", binary, "./testdata/misuse"); err != nil {
		t.Fatal(out)
	}
	run := func(args ...string) (string, error) {
		cmd := exec.Command(binary, args...)
		cmd.Env = append(os.Environ(), "REPOOL_CHECK=1", "GORACE=atexit_sleep_ms=0")
		out, err := cmd.CombinedOutput()
		return string(out), err
	}
	var cases []struct {
		Name, Kind    string
		Race, Profile bool
	}
	if list, _ := run("list"); json.Unmarshal([]byte(list), &cases) != nil || len(cases) == 0 {
		t.Fatal(list)
	}
	if out, err := run("repool", "good"); err != nil || out != "" {
		t.Errorf("a false alarm (%v):\n%s", err, out)
	}
	for _, c := range cases {
		if c.Kind == "" || c.Profile || c.Race && !race.Enabled {
			continue
		}
		out, err := run("repool", "bad", c.Name)
		for _, want := range []string{c.Kind, `pool "` + c.Name + `"`, "main." + c.Name} {
			if err == nil || !strings.Contains(out, want) {
				t.Errorf("%s: no failure with %q in it (%v):\n%s", c.Name, want, err, out)
			}
		}
	}
}
