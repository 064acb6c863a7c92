package profile

import (
	"encoding/json"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
	"github.com/repool-go/repool/cmd/repool/internal/record"
)

// The library's checked mode is tested on the same corpus.
const library, corpus = "../../../..", "./testdata/misuse"

type corpusCase struct {
	Name, Kind  string
	Race, Reuse bool
}

func TestCheckOnTheCorpus(t *testing.T) { checkCorpus(t, "-race=false") }

func TestCheckOnTheCorpusWithRace(t *testing.T) {
	needRace(t)
	checkCorpus(t, "-race")
}

func checkCorpus(t *testing.T, flag string) {
	needGo(t)
	var cases []corpusCase
	if list, err := exec.Command("go", "run", "-C", library, corpus, "list").Output(); err != nil || json.Unmarshal(list, &cases) != nil {
		t.Fatal(err, string(list))
	}
	t.Setenv("GORACE", "atexit_sleep_ms=0")
	for _, pools := range []string{"sync", "repool"} {
		check := func(version string) (outcome, []diagnose.Misuse) {
			dir := t.TempDir()
			o := repool(t, "", "--check", "--out", dir, "--", "go", "run", "-C", library, flag, corpus, pools, version)
			o.dir = dir
			return o, diagnose.Misuses(o.profile(t))
		}
		if o, found := check("good"); o.err != nil || len(found) > 0 {
			t.Errorf("%s %s: a false alarm (%v):\n%s", flag, pools, o.err, o.stderr)
		}
		o, found := check("bad")
		if o.err == nil || strings.Contains(o.stderr, "DATA RACE") {
			t.Errorf("%s %s: no failure, or a race that is not explained:\n%s", flag, pools, o.stderr)
		}
		for _, c := range cases {
			want := c.Kind != "" && (flag == "-race" && !c.Reuse || flag != "-race" && !c.Race)
			i := slices.IndexFunc(found, func(m diagnose.Misuse) bool { return passesThrough(m.Stacks[0].Stack, c.Name) })
			switch {
			case i < 0 && want, i >= 0 && found[i].Kind != c.Kind:
				t.Errorf("%s %s: %s is not reported as %q:\n%s", flag, pools, c.Name, c.Kind, o.stderr)
			case i >= 0 && pools == "repool" && found[i].Pool != c.Name:
				t.Errorf("%s: %s is reported of the pool %q", flag, c.Name, found[i].Pool)
			case i >= 0 && c.Race && !passesThrough(found[i].Stacks[1].Stack, c.Name):
				t.Errorf("%s: the access of %s is %+v", pools, c.Name, found[i].Stacks[1])
			}
		}
	}
}

func passesThrough(stack record.Stack, function string) bool {
	return slices.ContainsFunc(stack, func(f record.Frame) bool { return strings.HasPrefix(f.Function, "main."+function) })
}

// Both checkers must not take each other's doings for the program's.
func TestCheckBesideTheCheckedMode(t *testing.T) {
	needGo(t)
	needRace(t)
	t.Setenv("REPOOL_CHECK", "1")
	if o := repool(t, "", "--check", "--out", t.TempDir(), "--", "go", "run", "-C", library, "-race", corpus, "repool", "good"); o.err != nil {
		t.Error(o.err, o.stderr)
	}
}

func TestCheckScramblesIdleBytes(t *testing.T) {
	o := profileApp(t, "", "--check run", ".", "keepsKey")
	if o.err == nil || !strings.Contains(o.stderr, "the key is lost") || !strings.Contains(o.stderr, "--check scrambles") {
		t.Error(o.err, o.stderr)
	}
	if o := profileApp(t, "", "run", ".", "keepsKey"); o.err != nil {
		t.Error(o.err, o.stderr)
	}
}
