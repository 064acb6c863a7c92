package probe

import (
	"fmt"
	"os"
	"slices"
	"strings"
)

// A Benchmark is one run of a benchmark. With -count or -cpu, several have one name.
type Benchmark struct {
	Package string `json:"package"`
	Name    string `json:"name"`
	Counts  []int  `json:"counts"` // b.N in each call of its function
	Bytes   int64  `json:"bytes"`  // of the last call, while its timer ran
}

// Operations returns the count of the last call, which is the one that go reports.
func (b Benchmark) Operations() int { return b.Counts[len(b.Counts)-1] }

// LastCalls returns the benchmarks without the calls that only found their counts.
func LastCalls(all []Benchmark) []Benchmark {
	all = slices.Clone(all)
	for i, b := range all {
		all[i].Counts = []int{b.Operations()}
	}
	return all
}

// readBenchmarks reads the notes of _graft/testing.go.
func readBenchmarks(files []string) (all []Benchmark, err error) {
	for _, name := range files {
		text, err := os.ReadFile(name)
		if err != nil {
			return nil, err
		}
		for line := range strings.Lines(string(text)) {
			var next Benchmark
			var count int
			if _, err := fmt.Sscanf(line, "%q %q", &next.Package, &next.Name); err == nil {
				all = append(all, next)
			} else if _, err := fmt.Sscan(line, &count, &next.Bytes); err == nil && all != nil {
				last := &all[len(all)-1]
				last.Counts, last.Bytes = append(last.Counts, count), next.Bytes
			}
		}
	}
	all = slices.DeleteFunc(all, func(b Benchmark) bool { return b.Counts == nil })
	slices.SortStableFunc(all, func(a, b Benchmark) int { return strings.Compare(a.Package, b.Package) })
	return all, nil
}

// writeCounts writes the file that tells _graft/testing.go what to repeat.
func writeCounts(name string, all []Benchmark) error {
	var text []byte
	for _, b := range all {
		text = fmt.Appendf(text, "%q %q %s\n", b.Package, b.Name, strings.Trim(fmt.Sprint(b.Counts), "[]"))
	}
	return os.WriteFile(name, text, 0o666)
}
