package probe

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/cmd/repool/internal/trial"
)

// A Run is how to run the command once.
type Run struct {
	trial.Streams
	Files map[string][]byte // read in place of those on the disk
	Flags []string          // more flags for go
	Stage *stage.Stage      // if not nil, the build of repool go

	// For Measure.
	Checked bool     // in the library's checked mode, where benchmarks keep to their time
	Skip    []string // the names of tests to leave out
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
	cmd.Env = append(cmd.Env, "REPOOL_SUGGEST="+records, "REPOOL_SUGGEST_MODE="+mode, "REPOOL_SUGGEST_COUNTS="+filepath.Join(p.scratch, "counts"))
	cmd.Stdin, cmd.Stdout, cmd.Stderr = r.In, r.Out, r.Err
	if r.Checked {
		cmd.Env = append(cmd.Env, "REPOOL_CHECK=1")
	}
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

// Profile runs the command, and returns the sum of its processes' allocation
// profiles. That is nil if none saved one.
func (p *Probe) Profile(r Run) (launch.Outcome, *profile.Profile, error) {
	mode := "profile"
	if p.line.Verb == "run" && p.Load == "" {
		mode = "watch"
	}
	outcome, saved, err := p.run(mode, r)
	if err != nil || len(saved[".pprof"]) == 0 {
		return outcome, nil, err
	}
	var all []*profile.Profile
	for _, name := range saved[".pprof"] {
		final, err := readProfile(name)
		if err != nil {
			return outcome, nil, err
		}
		all = append(all, final)
		if earlier, err := readProfile(strings.TrimSuffix(name, ".pprof") + ".live"); err == nil && live(earlier) > live(final) {
			keepColumns(final, "alloc_")
			keepColumns(earlier, "inuse_")
			all = append(all, earlier)
		}
	}
	for _, p := range all {
		p.Sample = slices.DeleteFunc(p.Sample, isOurs)
	}
	sum, err := profile.Merge(all)
	return outcome, sum, err
}

// readProfile needs no limits, since the probe wrote the file.
func readProfile(name string) (*profile.Profile, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}

func live(p *profile.Profile) (bytes int64) {
	for _, s := range allocs.Samples(p) {
		bytes += s.Live
	}
	return bytes
}

// keepColumns zeroes the values whose names lack the prefix.
func keepColumns(p *profile.Profile, prefix string) {
	for i, column := range p.SampleType {
		for _, s := range p.Sample {
			if !strings.HasPrefix(column.Type, prefix) {
				s.Value[i] = 0
			}
		}
	}
}

// isOurs reports whether the probe itself made an allocation.
func isOurs(s *profile.Sample) bool {
	for _, location := range s.Location {
		for _, line := range location.Line {
			if name := line.Function.Name; strings.HasPrefix(name, "runtime/pprof.repool") || strings.HasPrefix(name, "testing.(*B).repool") {
				return true
			}
		}
	}
	return false
}

// Usage is what a command's programs cost, without their build.
type Usage struct {
	CPU         int64 `json:"cpu_nanoseconds"`
	Bytes       int64 `json:"bytes"`
	Collections int64 `json:"collections"`
	PeakRSS     int64 `json:"peak_rss_bytes"` // of the largest process; 0 if it is not known
}

// Measure runs the command, and returns the sum of its processes' costs. That is
// nil if none reached its end.
func (p *Probe) Measure(r Run) (launch.Outcome, *Usage, error) {
	mode := "measure"
	if r.Checked {
		mode = "check"
	}
	outcome, saved, err := p.run(mode, r)
	if err != nil || len(saved[".json"]) == 0 {
		return outcome, nil, err
	}
	var sum Usage
	for _, name := range saved[".json"] {
		var u Usage
		text, err := os.ReadFile(name)
		if err == nil {
			err = json.Unmarshal(text, &u)
		}
		if err != nil {
			return outcome, nil, err
		}
		sum = Usage{sum.CPU + u.CPU, sum.Bytes + u.Bytes, sum.Collections + u.Collections, max(sum.PeakRSS, u.PeakRSS)}
	}
	return outcome, &sum, nil
}
