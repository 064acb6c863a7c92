package probe

import (
	"os"
	"slices"
	"strings"

	"github.com/google/pprof/profile"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
)

// A Recording is all that the profiled run saves, added up over its processes.
type Recording struct {
	Allocs     *profile.Profile
	CPU        *profile.Profile // nil if none was finished
	Benchmarks []Benchmark
	*Process   // nil if none reached its end
}

// Profile runs the command with both profilers on. The Recording is nil if no process saved an allocation profile.
func (p *Probe) Profile(r Run) (launch.Outcome, *Recording, error) {
	mode := "profile"
	if p.line.Verb == "run" && p.Load == "" {
		mode = "watch"
	}
	outcome, saved, err := p.run(mode, r)
	if err != nil || len(saved[".pprof"]) == 0 {
		return outcome, nil, err
	}
	recording, err := readRecording(saved)
	return outcome, recording, err
}

func readRecording(saved map[string][]string) (r *Recording, err error) {
	r = new(Recording)
	var ourBytes int64
	if r.Allocs, ourBytes, err = readAllocs(saved[".pprof"]); err != nil {
		return nil, err
	}
	if r.Process, err = readProcesses(saved[".json"]); err != nil {
		return nil, err
	} else if r.Process != nil {
		r.Bytes = max(r.Bytes-ourBytes, 0) // ours are mostly large, and so were sampled almost exactly
	}
	if r.CPU, err = readCPU(saved[".cpu"]); err != nil {
		return nil, err
	}
	r.Benchmarks, err = readBenchmarks(saved[".bench"])
	return r, err
}

// readAllocs also returns how much the probe itself allocated, which it leaves out.
func readAllocs(files []string) (sum *profile.Profile, ourBytes int64, err error) {
	var all []*profile.Profile
	for _, name := range files {
		final, err := readProfile(name)
		if err != nil {
			return nil, 0, err
		}
		before := total(final)
		final.Sample = slices.DeleteFunc(final.Sample, isOurs)
		after := total(final)
		all, ourBytes = append(all, final), ourBytes+before.Bytes-after.Bytes
		if earlier, err := readProfile(strings.TrimSuffix(name, ".pprof") + ".live"); err == nil {
			if earlier.Sample = slices.DeleteFunc(earlier.Sample, isOurs); total(earlier).Live > after.Live {
				keepColumns(final, "alloc_")
				keepColumns(earlier, "inuse_")
				all = append(all, earlier)
			}
		}
	}
	sum, err = profile.Merge(all)
	return sum, ourBytes, err
}

func readCPU(files []string) (*profile.Profile, error) {
	var all []*profile.Profile
	for _, name := range files {
		if p, err := readProfile(name); err == nil { // or else its process ended before it was written
			p.Sample = slices.DeleteFunc(p.Sample, isOurs)
			all = append(all, p)
		}
	}
	if all == nil {
		return nil, nil
	}
	return profile.Merge(all)
}

// readProfile needs no limits, since the probe wrote the file.
func readProfile(name string) (*profile.Profile, error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	return profile.ParseData(data)
}

func total(p *profile.Profile) (sum allocs.Sample) {
	for _, s := range allocs.Samples(p) {
		sum.Bytes, sum.Live = sum.Bytes+s.Bytes, sum.Live+s.Live
	}
	return sum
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

// ours are how the functions of the probe begin, and those that keep the allocation profile.
var ours = []string{"runtime/pprof.repool", "runtime.repool", "testing.(*B).repoolBegin", "testing.(*B).repoolAfterCall", "runtime.profilealloc", "runtime.freeSpecial", "runtime.mProf_"}

// isOurs reports whether a sample is the cost of profiling.
func isOurs(s *profile.Sample) bool {
	for f := range allocs.Functions(s) {
		if slices.ContainsFunc(ours, func(start string) bool { return strings.HasPrefix(f.Name, start) }) {
			return true
		}
	}
	return false
}
