package profile

import (
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/diagnose"
)

func TestSavedIsNearWhatIsMeasured(t *testing.T) {
	binary := builtApp(t)
	names, err := exec.Command(binary, "savings", "list", "0").Output()
	if err != nil || len(names) == 0 {
		t.Fatal(err)
	}
	for _, name := range strings.Fields(string(names)) {
		uses, least, most := "8000", 0.5, 2.0
		if strings.HasPrefix(name, "onceLarge") {
			uses, least, most = "20001", 0.7, 1.5
		}
		if name == "manyWrites" || name == "rareLarge" { // their uses differ, so a sample would make the test flaky
			uses = "256"
		}
		file := filepath.Join(t.TempDir(), "run.json")
		allocated := func(mode string) float64 {
			cmd := recording(binary, "savings", file)
			cmd.Args, cmd.Env = append(cmd.Args, name, uses), append(cmd.Env, "REPOOL_PROFILE_MODE="+mode)
			out, err := cmd.Output()
			n, parseErr := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
			if err != nil || parseErr != nil {
				t.Fatal(name, err, parseErr)
			}
			return n
		}
		measured := allocated("off") - allocated("on")
		allocated("count")
		var saved float64
		for _, d := range diagnose.Pools(read(t, file)) {
			saved += d.Saved
		}
		t.Logf("%s: %.2f", name, saved/measured)
		if saved < least*measured || saved > most*measured {
			t.Errorf("%s: saved %.0f B, but %.0f B were measured", name, saved, measured)
		}
	}
}

func TestIdleValuesThatKeepOtherMemoryAlive(t *testing.T) {
	o := profileApp(t, "", "run", ".", "leftovers")
	p := o.profile(t)
	for name, field := range map[string]string{
		"staleElement": "queue", "staleInterface": "request", "stalePointer": "owner", "staleString": "text", "staleTyped": "queue",
		"cleared": "", "stillInUse": "", "ownObject": "", "ownBuffer": "",
	} {
		pool := poolNamed(t, p, "main."+name)
		k, found := pool.KeptAlive, pool.Verdict == string(diagnose.KeepsAlive)
		if found != (field != "") || k.Field != field || found && (k.Bytes < 7<<20 || k.Bytes > 9<<20) || k.PastLength != (field == "queue") {
			t.Errorf("%s: %q, %+v", name, pool.Verdict, k)
		}
	}
	wantError(t, profileApp(t, "", "--check run", ".", "leftovers").err, "pinned-memory of main.stale")
}
