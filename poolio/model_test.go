//go:build go1.26

package poolio

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/repool-go/repool"
)

// common is the part of bytes.Buffer that a Buffer has.
type common interface {
	io.ReadWriter
	io.ReaderFrom
	io.WriterTo
	io.StringWriter
	io.ByteReader
	io.ByteWriter
	fmt.Stringer
	WriteRune(rune) (int, error)
	Len() int
	Bytes() []byte
	Truncate(int)
	Reset()
}

// someSize favours the sizes at which blocks end.
func someSize(r *rand.Rand) int {
	edges := []int{0, 1, bytes.MinRead, smallBlock, minBlock, 2 * minBlock, maxBlock}
	if r.IntN(2) == 0 {
		return max(edges[r.IntN(len(edges))]+r.IntN(5)-2, 0)
	}
	return r.IntN(1 << r.IntN(19))
}

func someText(r *rand.Rand) []byte { return text[r.IntN(1<<20):][:someSize(r)] }

// someCall returns a call, whose result must be the same for both kinds of buffer.
func someCall(r *rand.Rand, length int) func(common) string {
	data, n, end, eager := someText(r), someSize(r), ending(r.IntN(3)), r.IntN(2) == 0
	switch r.IntN(14) {
	case 0, 1:
		return func(b common) string { return fmt.Sprint(b.Write(data)) }
	case 2:
		return func(b common) string { return fmt.Sprint(b.WriteString(string(data))) }
	case 3:
		return func(b common) string { return fmt.Sprint(b.WriteByte(byte(n))) }
	case 4:
		c := []rune{'a', 'é', '世', '😀', -1, 0xd800, 0x110000}[r.IntN(7)]
		return func(b common) string { return fmt.Sprint(b.WriteRune(c)) }
	case 5, 6:
		return func(b common) string {
			p := make([]byte, n)
			read, err := b.Read(p)
			return fmt.Sprint(read, err, string(p))
		}
	case 7:
		return func(b common) (all string) {
			for range 3 {
				all += fmt.Sprint(b.ReadByte())
			}
			return all
		}
	case 8, 9:
		return func(b common) string { return fmt.Sprint(b.ReadFrom(source(data, n+100, end, eager))) }
	case 10:
		return func(b common) string {
			var got []byte
			written, err := b.WriteTo(sink(&got, n, end%panicking))
			return fmt.Sprint(written, err, string(got))
		}
	case 11:
		keep := []int{length - n, n, length, length + 1}[r.IntN(4)]
		return func(b common) string { b.Truncate(keep); return "" }
	case 12:
		return common.String
	}
	return func(b common) string {
		if n%4 == 0 {
			b.Reset()
		}
		return ""
	}
}

func TestBufferBehavesAsBytesBuffer(t *testing.T) {
	wantAllBack(t)
	own := []*repool.Slices[byte]{{Wipe: true}, {MaxCap: 3000}, {Budget: repool.NewBudget(10 << 10)}}
	var lost [3]int // the blocks that each of those has lost to failures
	for seed := range uint64(24) {
		r := rand.New(rand.NewPCG(seed, 0))
		// Buffers take turns, so that a block that two of them hold is seen.
		var ours [3]Buffer
		var models [3]bytes.Buffer
		ours[2].Pool = own[seed%3]
		for step := range 500 {
			i := r.IntN(len(ours))
			b, model := &ours[i], &models[i]
			call := someCall(r, model.Len())
			var got, want string
			failed := failures
			gotPanic := panicOf(func() { got = call(b) })
			if b.Pool != nil {
				lost[seed%3] += failures - failed
			}
			failed = failures
			wantPanic := panicOf(func() { want = call(model) })
			failures = failed // the model has no blocks to lose
			if got != want || (gotPanic == "") != (wantPanic == "") {
				t.Fatalf("seed %d, step %d: got %.40q and panic %q, want %.40q and %q", seed, step, got, gotPanic, want, wantPanic)
			}
			if b.Len() != model.Len() || !bytes.Equal(b.Bytes(), model.Bytes()) {
				t.Fatalf("seed %d, step %d: holds the wrong bytes: %d, want %d", seed, step, b.Len(), model.Len())
			}
			if b.Len() == 0 && b.q != nil {
				t.Fatalf("seed %d, step %d: an empty Buffer holds memory", seed, step)
			}
		}
		for i := range ours {
			ours[i].Reset()
		}
	}
	for i, pool := range own {
		if s := pool.Stats(); s.Gets == 0 || inUse(s) != lost[i] || s.Rejected != 0 {
			t.Errorf("pool %d: %+v", i, s)
		}
	}
}

func TestHelpersBehaveAsPackageIO(t *testing.T) {
	type helpers struct {
		readAll func(io.Reader) ([]byte, error)
		copy    func(io.Writer, io.Reader) (int64, error)
		copyN   func(io.Writer, io.Reader, int64) (int64, error)
	}
	r := rand.New(rand.NewPCG(1, 0))
	for step := range 1500 {
		data, piece, limit, n := someText(r), someSize(r)+100, someSize(r), int64(someSize(r)-1)
		readEnd, writeEnd, eager, ownMethods := ending(r.IntN(3)), ending(r.IntN(3)), r.IntN(2) == 0, r.IntN(4)
		run := func(h helpers) (result string) {
			var got []byte
			var collected bytes.Buffer
			src, dst := source(data, piece, readEnd, eager), sink(&got, limit, writeEnd)
			switch ownMethods {
			case 0:
				src = bytes.NewReader(data)
			case 1:
				dst = &collected
			}
			message := panicOf(func() {
				switch step % 3 {
				case 0:
					all, err := h.readAll(src)
					result = fmt.Sprint(all == nil, err, string(all))
				case 1:
					result = fmt.Sprint(h.copy(dst, src))
				case 2:
					result = fmt.Sprint(h.copyN(dst, src, n))
				}
			})
			var left bytes.Buffer
			panicOf(func() { _, _ = left.ReadFrom(src) })
			return fmt.Sprint(message, left.Len(), result, string(got), collected.String())
		}
		out, failed := inUse(blocks.Stats())+inUse(pieces.Stats()), failures
		if got, want := run(helpers{ReadAll, Copy, CopyN}), run(helpers{io.ReadAll, io.Copy, io.CopyN}); got != want {
			t.Fatalf("step %d: got %.60q, want %.60q", step, got, want)
		}
		if inUse(blocks.Stats())+inUse(pieces.Stats()) != out && failures == failed {
			t.Fatalf("step %d: a block is not back", step)
		}
	}
}
