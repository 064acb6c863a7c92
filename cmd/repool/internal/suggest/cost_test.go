package suggest

import (
	"flag"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"
)

var estimates = flag.Bool("estimates", false, "hold the estimates of CPU time to measurements, which needs a quiet machine")

// The program fails if it sees a goroutine of the probe's, or cannot take a CPU profile of its own.
func TestTheProbeIsNotInTheWay(t *testing.T) {
	inApp(t)
	d := suggested(t, "", "--heap", "16MiB", "--", "go", "test", "-vet=off", "./costs")
	if d.Measured > 8<<20 || d.Bytes > 8<<20 {
		t.Errorf("the added heap counts as allocation: %.0f and %.0f bytes", d.Measured, d.Bytes)
	}
}

func TestManySmallValuesRankFirst(t *testing.T) {
	inApp(t)
	d := suggested(t, "", "--", "go", "run", "./costs", "10", "small,large")
	if small, large := d.Sites[0], d.Sites[1]; small.Function != "main.small" || large.Bytes < 1.5*small.Bytes || !near(d.Measured, small.Bytes+large.Bytes, 0.05) {
		t.Errorf("%.0f bytes were measured: %+v", d.Measured, d.Sites)
	}
}

func TestEstimatesOfCPUTime(t *testing.T) {
	if !*estimates {
		t.Skip("needs -estimates")
	}
	inApp(t)
	const turns = "1000"
	d := suggested(t, "", "--", "go", "run", "./costs", turns, "small,large,compute")
	run(t, "", "go", "build", "-o", "costs.exe", "./costs")

	// pprof reads a profile that the program took itself, with no probe in it.
	own := filepath.Join(t.TempDir(), "cpu.pprof")
	run(t, "", "./costs.exe", turns, "small,large,compute", own)
	top, err := exec.Command("go", "tool", "pprof", "-top", "-nodefraction=0", "-nodecount=0", `-focus=^runtime\.(gc|bg|malloc|wbBuf|sweep|_GC)`, own).Output()
	found := regexp.MustCompile(`accounting for \S+, (\S+)% of`).FindSubmatch(top)
	if found == nil {
		t.Fatal(err, string(top))
	}
	theirs, _ := strconv.ParseFloat(string(found[1]), 64)
	ours := 100 * (d.CPU.Collector + d.CPU.Allocator)
	t.Logf("memory takes %.0f%% of the CPU time, and pprof says %.0f%%", ours, theirs)
	if math.Abs(ours-theirs) > 8 {
		t.Error("they differ")
	}

	// A site costs what the program saves without it.
	spent := map[string]time.Duration{}
	for range 3 {
		for _, without := range []string{"nothing", "small", "large"} {
			cmd := exec.Command("./costs.exe", turns, strings.Replace("small,large,compute", without, "", 1))
			if err := cmd.Run(); err != nil {
				t.Fatal(err)
			}
			spent[without] += cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime()
		}
	}
	for _, s := range d.Sites[:2] {
		saved := 1 - float64(spent[strings.TrimPrefix(s.Function, "main.")])/float64(spent["nothing"])
		said := fmt.Sprintf("%s is estimated at %.0f%%, and measured at %.0f%%", s.Function, 100*s.CPU, 100*saved)
		if t.Log(said); !near(s.CPU, saved, 0.6) {
			t.Error("they differ")
		}
	}
}
