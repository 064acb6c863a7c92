package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
)

// A Run is how to run the command once.
type Run struct {
	trial.Streams
	Files  map[string][]byte // read in place of those on the disk
	Flags  []string          // more flags for go
	Env    []string          // more variables
	Stage  *stage.Stage      // if not nil, the build of repool go
	Repeat []Benchmark       // those that would run for a time get these counts
	Skip   []string          // the names of tests to leave out
}

// run returns how the command ended, and the files that its processes saved, by suffix.
func (p *Probe) run(mode string, r Run) (launch.Outcome, map[string][]string, error) {
	records, err := os.MkdirTemp(p.scratch, "records")
	if err != nil {
		return launch.Outcome{}, nil, err
	}
	files := maps.Clone(p.files)
	maps.Copy(files, r.Files)
	tool, flags := *p.tool, r.Flags
	if r.Stage != nil {
		tool.Overlay, tool.Env, flags = r.Stage.Go.Overlay, slices.Concat(tool.Env, r.Stage.Go.Env), r.Stage.Flags("overlay")
	}
	overlay, err := tool.Overlay.Save(p.scratch, files)
	if err != nil {
		return launch.Outcome{}, nil, err
	}
	cmd := tool.Command(context.Background(), slices.Concat([]string{p.line.Verb, overlay}, p.mod, flags, p.testFlags(mode, r.Skip), p.args)...) // package launch stops it
	counts := filepath.Join(records, "counts")
	if p.RepeatsCounts() {
		if err := writeCounts(counts, r.Repeat); err != nil {
			return launch.Outcome{}, nil, err
		}
	}
	cmd.Env = slices.Concat(cmd.Env, r.Env,
		[]string{"REPOOL_SUGGEST=" + records, "REPOOL_SUGGEST_MODE=" + mode, "REPOOL_SUGGEST_COUNTS=" + counts, fmt.Sprint("REPOOL_SUGGEST_HEAP=", p.Heap)})
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.In, r.Out, r.Err
	outcome, err := p.Load.Run(cmd)
	if err != nil {
		return outcome, nil, err
	}
	entries, err := os.ReadDir(records)
	saved := map[string][]string{}
	for _, entry := range entries {
		suffix := filepath.Ext(entry.Name())
		saved[suffix] = append(saved[suffix], filepath.Join(records, entry.Name()))
	}
	return outcome, saved, err
}

// testFlags returns what go test needs to print each test's verdict, and to leave some out.
func (p *Probe) testFlags(mode string, skip []string) (flags []string) {
	if !p.RunsTests() {
		return nil
	}
	if mode != "profile" {
		flags = append(flags, "-v")
	}
	patterns := slices.DeleteFunc([]string{p.skip}, func(pattern string) bool { return pattern == "" })
	if len(skip) > 0 {
		patterns = append(patterns, "^("+strings.Join(skip, "|")+")$")
	}
	if len(patterns) > 0 {
		flags = append(flags, "-skip="+strings.Join(patterns, "|"))
	}
	return flags
}

// Usage is what a command's programs cost, without their build.
type Usage struct {
	CPU         int64 `json:"cpu_nanoseconds"`
	Bytes       int64 `json:"bytes"`
	Collections int64 `json:"collections"`

	// Of the largest process, or 0 if it is not known.
	PeakRSS  int64 `json:"peak_rss_bytes"`
	LiveHeap int64 `json:"live_heap_bytes,omitempty"` // the mean over its collections
}

// A Process is the Usage of a command, and the state of the collector in its largest process.
type Process struct {
	Usage
	PeakLive    int64
	GOGC        int   // at its end; negative for off
	MemoryLimit int64 // likewise; math.MaxInt64 for none
}

// Measure runs the command, and returns the sum of its processes' costs. That is
// nil if none reached its end.
func (p *Probe) Measure(r Run) (launch.Outcome, *Usage, error) {
	outcome, saved, err := p.run("measure", r)
	if err != nil {
		return outcome, nil, err
	}
	sum, err := readProcesses(saved[".json"])
	if sum == nil {
		return outcome, nil, err
	}
	return outcome, &sum.Usage, nil
}

func readProcesses(files []string) (sum *Process, err error) {
	for _, name := range files {
		next := new(Process)
		text, err := os.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(text, next)
		}
		if err != nil {
			return nil, err
		}
		if sum == nil || next.PeakRSS > sum.PeakRSS {
			sum, next = next, sum
		}
		if next != nil {
			sum.CPU, sum.Bytes, sum.Collections = sum.CPU+next.CPU, sum.Bytes+next.Bytes, sum.Collections+next.Collections
		}
	}
	return sum, nil
}
