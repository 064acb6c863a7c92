// This file joins package testing. A benchmark runs for a set time, so a faster one
// does more work, and its totals cannot be compared. Here the profiled run notes each
// benchmark's count, and the measured runs repeat it.

package testing

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

var (
	repoolCounts = os.Getenv("REPOOL_SUGGEST_COUNTS")
	repoolMode   = os.Getenv("REPOOL_SUGGEST_MODE")
	repoolDir, _ = os.Getwd()
)

func (b *B) repoolKey() string { return fmt.Sprintf("%q %q ", repoolDir, b.name) }

func (b *B) repoolNoteCount() {
	if repoolMode != "profile" || b.name == "" {
		return
	}
	if f, err := os.OpenFile(repoolCounts, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666); err == nil {
		_, _ = fmt.Fprintf(f, "%s%d\n", b.repoolKey(), b.N)
		_ = f.Close()
	}
}

func (b *B) repoolRepeatCount() {
	if repoolMode != "measure" {
		return
	}
	counts, _ := os.ReadFile(repoolCounts)
	for line := range strings.Lines(string(counts)) { // the last one is of the full run
		if count, ok := strings.CutPrefix(line, b.repoolKey()); ok {
			if n, err := strconv.Atoi(strings.TrimSpace(count)); err == nil && n > 0 {
				b.benchTime = durationOrCountFlag{n: n}
			}
		}
	}
}
