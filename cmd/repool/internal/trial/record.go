package trial

import (
	"bytes"
	"fmt"
	"hash/crc32"
	"regexp"
	"slices"
	"sync"
)

// A long output is kept as text only at its start, and then as checksums.
const (
	longestLine = 4 << 10 // a longer one counts as several
	linesKept   = 5000
	linesPerSum = 1000
)

var (
	verdict = regexp.MustCompile(`--- (PASS|FAIL|SKIP): (\S+)`) // also inside the lines of -json

	// A change is meant to save time, so a time that the program prints is no difference.
	duration = regexp.MustCompile(`\b(\d+[hm])*\d+(\.\d+)? ?(ns|µs|us|ms|s)\b`)
)

// A recorder makes a Behaviour of a standard output.
type recorder struct {
	Behaviour
	onFailure func() // is called at a failing test

	pending []byte
	count   int
	sum     uint32
}

func (r *recorder) Write(p []byte) (int, error) {
	for piece := range bytes.Lines(p) {
		for r.pending = append(r.pending, piece...); len(r.pending) > longestLine; r.pending = r.pending[longestLine:] {
			r.add(r.pending[:longestLine])
		}
		if bytes.HasSuffix(r.pending, []byte("\n")) {
			r.add(r.pending)
			r.pending = r.pending[:0]
		}
	}
	return len(p), nil
}

func (r *recorder) add(line []byte) {
	switch r.count++; {
	case r.tests:
		if found := verdict.FindSubmatch(line); found != nil {
			r.lines = append(r.lines, fmt.Sprintf("%s:%s\n", found[1], found[2]))
			if string(found[1]) == "FAIL" {
				r.onFailure()
			}
		}
	case r.count <= linesKept:
		r.lines = append(r.lines, duration.ReplaceAllLiteralString(string(line), "TIME"))
	default:
		if r.sum = crc32.Update(r.sum, crc32.IEEETable, line); r.count%linesPerSum == 0 {
			r.addSum()
		}
	}
}

func (r *recorder) addSum() {
	r.lines, r.sum = append(r.lines, fmt.Sprintf("[lines-up-to-%d:%x]\n", r.count, r.sum)), 0
}

func (r *recorder) finish() Behaviour {
	if len(r.pending) > 0 {
		r.add(r.pending)
	}
	if r.tests {
		slices.Sort(r.lines) // tests end in any order
	} else if r.count > linesKept {
		r.addSum()
	}
	return r.Behaviour
}

// A tail keeps the last lines that two streams write to it.
type tail struct {
	mu     sync.Mutex
	text   []byte
	ending bool
}

const tailBytes = 16 << 10

func (t *tail) Write(p []byte) (int, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch {
	case !t.ending && len(t.text) > 2*tailBytes:
		kept := t.text[len(t.text)-tailBytes:]
		t.text = append(kept[bytes.IndexByte(kept, '\n')+1:], p...)
	case !t.ending || len(t.text) < 3*tailBytes:
		t.text = append(t.text, p...)
	}
	return len(p), nil
}

// endSoon keeps what is there now, and a little more.
func (t *tail) endSoon() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.ending = true
}
