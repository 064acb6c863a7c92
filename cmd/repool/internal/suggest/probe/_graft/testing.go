// This file joins package testing. A benchmark runs for a set time, so a faster one
// does more work, and its totals cannot be compared. Here one run notes each
// benchmark's counts, and another can repeat them.

package testing

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
)

// Benchmarks run one at a time.
var repool = struct {
	records, counts string

	importPath string   // which a benchmark no longer has when -count repeats it
	plans      []string // the lines of counts that are not yet used
	ramp       []int    // the counts of this benchmark, between its first and its last
}{records: os.Getenv("REPOOL_SUGGEST"), counts: os.Getenv("REPOOL_SUGGEST_COUNTS")}

var repoolNotes = repool.records != "" && os.Getenv("REPOOL_SUGGEST_MODE") == "profile"

// repoolNote adds a line to the notes: one with the name as a benchmark begins, and one after each of its calls.
func (b *B) repoolNote(format string, args ...any) {
	if f, err := os.OpenFile(fmt.Sprintf("%s/%d.bench", repool.records, os.Getpid()), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		_, _ = fmt.Fprintf(f, format, args...)
		_ = f.Close()
	}
}

func (b *B) repoolAfterCall() {
	if repoolNotes && b.name != "" && !b.hasSub.Load() && !b.skipped {
		b.repoolNote("%d %d\n", b.N, b.netBytes)
	}
}

func (b *B) repoolBegin() {
	if b.importPath != "" {
		repool.importPath = b.importPath
	}
	key := fmt.Sprintf("%q %q", repool.importPath, b.name)
	if repoolNotes {
		b.repoolNote("%s\n", key)
	}
	if repool.ramp = nil; repool.plans == nil {
		text, _ := os.ReadFile(repool.counts) // without one, nothing is repeated
		repool.plans = strings.Split(string(text), "\n")
	}
	at := slices.IndexFunc(repool.plans, func(line string) bool { return strings.HasPrefix(line, key) })
	if at < 0 {
		return
	}
	var counts []int
	for word := range strings.FieldsSeq(repool.plans[at][len(key):]) {
		if n, err := strconv.Atoi(word); err == nil {
			counts = append(counts, n)
		}
	}
	if repool.plans[at] = ""; counts != nil {
		last := len(counts) - 1
		b.benchTime, repool.ramp = durationOrCountFlag{n: counts[last]}, counts[min(1, last):last]
	}
}

func (b *B) repoolRamp() {
	for _, n := range repool.ramp {
		b.runN(n)
	}
}
