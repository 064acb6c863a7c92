package experiment

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strconv"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/poolio"
)

const replyPiece = 4 << 10

// Replies asks where to write output whose length is not known.
func Replies(procs int) *measure.Experiment {
	g := &measure.Group{Name: "open", Title: "Replies of unknown length, of which 3% are large", Parameter: "open at once"}
	for _, open := range []openReplies{8, 64} {
		g.Trials = append(g.Trials, &measure.Trial{
			Params:   fmt.Sprintf("open=%d", open),
			Label:    strconv.Itoa(int(open)),
			X:        float64(open),
			Procs:    procs,
			Slow:     open > 8,
			Entrants: entrants(open.none, open.sync, open.poolio),
		})
	}
	return &measure.Experiment{
		Benchmark: "Replies",
		Method: "Some replies are open at once. An operation sends the oldest, and writes a new one, 4 KiB at a time. " +
			"97% have 1 to 8 KiB, and 3% have 1 to 3 MiB. Held is the live heap while the last replies are still open. " +
			"repool's entrant is poolio.Buffer, and the others use bytes.Buffer.",
		Groups: []*measure.Group{g},
	}
}

// replySizes has a prime length, so each open reply in turn gets the large ones.
var replySizes = func() (sizes [101]int) {
	random := rand.New(rand.NewPCG(1, 1))
	for i := range sizes {
		sizes[i] = 1<<10 + random.IntN(7<<10)
	}
	sizes[10], sizes[35], sizes[80] = 1<<20, 3<<20, 2<<20
	return sizes
}()

// openReplies is how many replies are open at once.
type openReplies int

// serve measures replace, which sends the reply in a slot and writes another there.
// It first calls it for a number of rounds of all sizes.
func (open openReplies) serve(m *measure.Meter, warmUps int, replace func(slot, size int)) {
	slot := 0
	rounds := func(n int) {
		for range n {
			for _, size := range replySizes {
				replace(slot, size)
				slot = (slot + 1) % int(open)
			}
		}
	}
	rounds(warmUps)
	m.Loop(len(replySizes), rounds)
	m.WeighHeap()
	rounds(1) // keeps the open replies alive until here
}

func writeReply(w io.Writer, size int) {
	for ; size > 0; size -= replyPiece {
		_, _ = w.Write(filler[:min(size, replyPiece)]) // a buffer does not fail
	}
}

func (open openReplies) none(m *measure.Meter) {
	replies := make([]bytes.Buffer, open)
	open.serve(m, 0, func(slot, size int) {
		_, _ = replies[slot].WriteTo(io.Discard)
		replies[slot] = bytes.Buffer{}
		writeReply(&replies[slot], size)
	})
}

// sync is warm only when every buffer has met the largest reply.
func (open openReplies) sync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(bytes.Buffer) }}
	replies := make([]*bytes.Buffer, open)
	open.serve(m, int(open), func(slot, size int) {
		if buf := replies[slot]; buf != nil {
			_, _ = buf.WriteTo(io.Discard)
			buf.Reset()
			pool.Put(buf)
		}
		replies[slot] = pool.Get().(*bytes.Buffer)
		writeReply(replies[slot], size)
	})
}

// poolio uses a pool of the sample's own. The package's would stay warm from one
// sample to the next, and what it holds would not be weighed.
func (open openReplies) poolio(m *measure.Meter) {
	blocks := new(repool.Slices[byte])
	defer blocks.Clear()
	replies := make([]poolio.Buffer, open)
	open.serve(m, 1, func(slot, size int) {
		_, _ = replies[slot].WriteTo(io.Discard)
		replies[slot].Pool = blocks
		writeReply(&replies[slot], size)
	})
}
