//go:build go1.26

package poolio

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/repool-go/repool"
)

var errBroken = errors.New("broken")

// text is what tests write. It has no period, so that a misplaced block shows.
var text = func() []byte {
	p := make([]byte, 4<<20)
	_, _ = rand.NewChaCha8([32]byte{}).Read(p)
	return p
}()

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// An ending is how a reader or writer stops.
type ending int

const (
	quietly ending = iota // io.EOF, or a short write with no error
	failing
	panicking
)

// failures counts the Reads and Writes of tests that did not succeed.
var failures int

func (e ending) or(quiet error) error {
	if e != quietly || quiet == nil {
		failures++
	}
	switch e {
	case failing:
		return errBroken
	case panicking:
		panic(errBroken)
	}
	return quiet
}

// source gives data in pieces of at most step, and then ends. If eager, the last
// piece comes with the error.
func source(data []byte, step int, end ending, eager bool) io.Reader {
	return readerFunc(func(p []byte) (int, error) {
		if len(data) == 0 {
			return 0, end.or(io.EOF)
		}
		n := copy(p[:min(len(p), step)], data)
		if data = data[n:]; len(data) == 0 && eager && end != panicking {
			return n, end.or(io.EOF)
		}
		return n, nil
	})
}

// sink appends up to limit bytes to got. It panics before it takes any of a write.
func sink(got *[]byte, limit int, end ending) io.Writer {
	return writerFunc(func(p []byte) (n int, err error) {
		if n = min(len(p), limit-len(*got)); n < len(p) {
			err = end.or(nil)
		}
		*got = append(*got, p[:n]...)
		return n, err
	})
}

func panicOf(f func()) (message string) {
	defer func() {
		if r := recover(); r != nil {
			message = fmt.Sprint(r)
		}
	}()
	f()
	return ""
}

func wantPanic(t *testing.T, words string, f func()) {
	t.Helper()
	if got := panicOf(f); !strings.Contains(got, words) {
		t.Errorf("got panic %q, want one with %q", got, words)
	}
}

func inUse(s repool.Stats) int { return int(s.Gets - s.Puts) }

// wantAllBack fails the test if it ends with a block or a queue that is not back. Each
// of the failures may cost one.
func wantAllBack(t *testing.T) {
	blocksOut, queuesOut, failed := inUse(blocks.Stats()), inUse(queues.Stats()), failures
	t.Cleanup(func() {
		lost := inUse(blocks.Stats()) - blocksOut + inUse(queues.Stats()) - queuesOut
		if failed = failures - failed; lost < 0 || lost > failed {
			t.Errorf("%d blocks and queues are not back, after %d failures", lost, failed)
		}
	})
}

func filled(data []byte) *Buffer {
	b := new(Buffer)
	_, _ = b.Write(data)
	return b
}
