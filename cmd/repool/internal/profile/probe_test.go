package profile

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/record"
)

func TestCountsAreExact(t *testing.T) {
	o := profileApp(t, "", "run", ".", "counts")
	p := o.profile(t)
	type counts struct {
		typ                                    string
		pools, gets, puts, misses, lost, inUse int64
	}
	for name, want := range map[string]counts{
		"main.batch":                 {"*main.page", 1, 70, 50, 50, 30, 50},
		"main.literal":               {"*main.page", 1, 5, 5, 1, 0, 1},
		"main.returned":              {"*main.page", 1, 6, 6, 1, 0, 1},
		"main.counts (counts.go:59)": {"*main.page", 100, 100, 100, 100, 0, 1},
		"main.typed":                 {"[]int", 1, 3, 3, 3, 1, 3},
		"main.local":                 {"*main.page", 1, 10000, 10000, 1, 0, 1},
		"main.buffers":               {"*bytes.Buffer", 1, 10000, 10000, 1, 0, 1},
		`a "quoted" <name>`:          {"[]uint8", 1, 10001, 10001, 2, 1, 1},

		"example.com/app/shared.Pool": {"*int", 1, 1, 1, 1, 1, 1},
	} {
		g := poolNamed(t, p, name)
		if got := (counts{g.Type, g.Pools, g.Gets, g.Puts, g.Misses, g.Lost, g.PeakInUse}); got != want {
			t.Errorf("%s: got %+v, want %+v", name, got, want)
		}
	}
	busy := poolNamed(t, p, "main.busy")
	if busy.Gets != 800000 || busy.Puts != 800000 || !strings.Contains(o.stderr, fmt.Sprintln("busy made", busy.Misses)) {
		t.Errorf("on 8 processors: %d Gets, %d Puts, %d misses\n%s", busy.Gets, busy.Puts, busy.Misses, o.stderr)
	}

	for name, want := range map[string][2]float64{
		"main.busy":   {4096, 4096},
		"main.typed":  {1024, 1024},
		"main.maps":   {10000 * 16, 10000 * 16 * 3},
		"main.nested": {1 << 18, 1<<18 + 1<<14},
	} {
		if got := poolNamed(t, p, name).ValueBytes(); got < want[0] || got > want[1] {
			t.Errorf("%s: values of %v B, want %v", name, got, want)
		}
	}

	top, err := exec.Command("go", "tool", "pprof", "-traces", "-tagfocus", "pool=main.batch", filepath.Join(o.dir, missesName)).CombinedOutput()
	if words := strings.Join(strings.Fields(string(top)), " "); err != nil || !strings.Contains(words, "50 pool main.batch main.counts main.main") {
		t.Errorf("pprof: %v\n%s", err, top)
	}
}

func TestVerdictsOfRealPools(t *testing.T) {
	p := profileApp(t, "", "run", ".", "verdicts").profile(t)
	for name, want := range map[string]string{
		"paying": "pays", "sameBox": "pays", "alwaysLarge": "pays", "tiny": "too small to matter",
		"emptied": "emptied by the collector", "leaking": "never put back", "boxing": "each Put allocates",
		"pinning": "pins large buffers", "pinningWipe": "pins large buffers",
	} {
		if got := poolNamed(t, p, "main."+name); got.Verdict != want {
			t.Errorf("%s: %q, want %q: %+v", name, got.Verdict, want, got)
		}
	}
}

func TestCheckFindsMisuse(t *testing.T) {
	o := profileApp(t, "", "--check run", ".", "faults")
	wantError(t, o.err, "misused")
	var got []string
	for _, f := range o.profile(t).Faults {
		got = append(got, f.Kind+" "+f.Pool)
		if f.Put[0].Function != "main.faults" || f.Kind == record.DoublePut && f.SecondPut[0].Line != f.Put[0].Line+1 {
			t.Errorf("stacks of %+v", f)
		}
	}
	want := []string{
		"double-put main.twice", "use-after-put main.field", "use-after-put main.behind", "use-after-put main.body",
		"use-after-put main.slice", "double-put main.typedTwice", "use-after-put main.typedWrite",
		"use-after-put main.dropped", "use-after-put main.forgotten",
	}
	if !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
}

func TestCheckRaisesNoFalseAlarm(t *testing.T) {
	if o := profileApp(t, "", "--check run", ".", "innocent"); o.err != nil || len(o.profile(t).Pools) < 6 {
		t.Error(o.err, o.stderr)
	}
}

func TestBuiltBinary(t *testing.T) {
	binary := builtApp(t)
	file := filepath.Join(t.TempDir(), "run.json")

	t.Run("is a quiet guest", func(t *testing.T) {
		for _, cmd := range []*exec.Cmd{recording(binary, "guest", file), exec.Command(binary, "guest")} {
			if out, err := cmd.CombinedOutput(); err != nil || string(out) != "goroutines 1\nallocations a use 0\ncollected true true\n" {
				t.Errorf("%v\n%s", err, out)
			}
		}
	})
	t.Run("adds up runs that fail", func(t *testing.T) {
		dir := t.TempDir()
		for range 2 {
			if exit, ok := errors.AsType[*exec.ExitError](recording(binary, "fail", dir).Run()); !ok || exit.ExitCode() != 7 {
				t.Errorf("ended with %v", exit)
			}
		}
		if p := read(t, dir); p.Processes != 2 || poolNamed(t, p, "main.paying").Gets != 6 {
			t.Errorf("%+v", p)
		}
	})
	t.Run("checks as it was built to", func(t *testing.T) {
		out, err := recording(binary, "faults", file).CombinedOutput()
		if err != nil || !strings.Contains(string(out), "repool: double-put: main.twice: Put at ") {
			t.Errorf("%v\n%s", err, out)
		}
		wantError(t, repool(t, "", "--check", "--out", t.TempDir(), "--report", file).err, "double-put of main.twice")
	})
	t.Run("saves while it runs", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "run.json")
		cmd := recording(binary, "serve", file)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for end := time.Now().Add(time.Minute); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
			if saved, _ := os.ReadFile(file); strings.Contains(string(saved), "main.paying") {
				break
			}
		}
		wantError(t, errors.Join(cmd.Process.Kill(), cmd.Wait()), "")
		if got := poolNamed(t, read(t, file), "main.paying").Gets; got != 100 {
			t.Errorf("%d Gets survived the kill", got)
		}
	})
	t.Run("still reports a deadlock", func(t *testing.T) {
		cmd := recording(binary, "deadlock", file)
		var out strings.Builder
		cmd.Stderr = &out
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		defer time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }).Stop()
		if err := cmd.Wait(); !strings.Contains(out.String(), "all goroutines are asleep") {
			t.Errorf("%v\n%s", err, &out)
		}
	})
	t.Run("runs on if it cannot save", func(t *testing.T) {
		out, err := recording(binary, "verdicts", filepath.Join(file, "beneath a file")).CombinedOutput()
		if err != nil || strings.Count(string(out), "repool: cannot save") != 1 {
			t.Errorf("%v\n%s", err, out)
		}
	})
}

func TestRaceDetectorSeesOnlyTheProgram(t *testing.T) {
	needRace(t)
	o := profileApp(t, "", "--check run", "-race", ".", "race")
	if strings.Contains(o.stderr, "-race is not supported") {
		t.Skip(o.stderr)
	}
	if !strings.Contains(o.stderr, "Found 1 data race(s)") || !strings.Contains(o.stderr, "main.race.func1") {
		t.Error(o.stderr)
	}
	// Every value that was made is lost in the end, a quarter of Puts by the detector's wish.
	if p := poolNamed(t, o.profile(t), "main.paying"); p.Gets != 5001 || p.Puts != 5001 || p.Misses < 500 || p.Lost != p.Misses {
		t.Errorf("%+v", p)
	}
}
