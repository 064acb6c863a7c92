//go:build go1.26

package repool

import (
	"bytes"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/repool-go/repool/internal/fillmark"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/shelf"
)

var filler = bytes.Repeat([]byte("repool"), 1<<20)

// serve runs requests of these sizes at once, and returns how many had to grow.
func serve(t *testing.T, b *Buffers, sizes ...int) (grown int) {
	t.Helper()
	held := make([]*bytes.Buffer, len(sizes))
	for i, size := range sizes {
		held[i] = b.Get()
		if held[i].Len() != 0 {
			t.Fatal("Get gave a buffer that is not empty")
		}
		if held[i].Cap() < size {
			grown++
		}
		held[i].Write(filler[:size])
	}
	for i, buf := range held {
		if i%2 == 0 { // as a handler would: its length at Put is then zero
			if _, err := buf.WriteTo(io.Discard); err != nil {
				t.Fatal(err)
			}
		}
		b.Put(buf)
	}
	return grown
}

func TestBuffersFromAnywhere(t *testing.T) {
	var b Buffers
	b.Put(nil)
	b.Put(new(bytes.Buffer))
	b.Put(bytes.NewBuffer(make([]byte, 50, 100)))
	wantCounts(t, b.Stats(), counts{Puts: 2, Idle: 2, IdleBytes: 100})
	serve(t, &b, 0, 0)
	b.Clear()
	wantCounts(t, b.Stats(), counts{Gets: 2, Puts: 4, Evicted: 2})
}

func TestBuffersLetABurstGo(t *testing.T) {
	proctest.SetProcs(t, 1)
	for _, perPeriod := range []int{0, 1, 20, 5000} {
		b := &Buffers{IdleTimeout: driven}
		burst := make([]int, 8)
		for i := range burst {
			burst[i] = 4 << 20
		}
		serve(t, b, burst...)
		for range 2*shelf.Periods - 1 {
			for i := range perPeriod {
				serve(t, b, []int{1024, 1024, 1024}[i%3:]...)
			}
			tick(1)
		}
		if s := b.Stats(); s.IdleBytes > 3*1024 {
			t.Errorf("at %d requests a period: %+v", perPeriod, s)
		}
	}
}

func TestBuffersKeepWhatIsUsed(t *testing.T) {
	b := &Buffers{IdleTimeout: driven}
	proctest.SetProcs(t, 1)
	sizes := []int{200 << 10, 200 << 10, 200 << 10}
	grown := 0
	for i := range 600 {
		grown += serve(t, b, sizes...)
		grown += serve(t, b, 100)
		if i%50 == 0 {
			tick(1)
		}
	}
	if grown != len(sizes) {
		t.Errorf("%d requests grew their buffer", grown)
	}
}

// A buffer that is dropped and grown again costs both time and memory.
func TestBuffersKeepLargeOnesWhileLargeRequestsCome(t *testing.T) {
	proctest.SetProcs(t, 1)
	b, random := &Buffers{IdleTimeout: driven}, rand.New(rand.NewPCG(1, 1))
	const atOnce, large = 64, 64 << 10
	// waves has one request in 200 of the given size, and the others empty.
	waves := func(n, size int) (grown int) {
		for range n {
			sizes := make([]int, atOnce)
			for i := range sizes {
				if random.IntN(200) == 0 {
					sizes[i] = size
				}
			}
			grown += serve(t, b, sizes...)
		}
		return grown
	}
	if grown := waves(2000, large); grown > atOnce {
		t.Errorf("%d buffers grew %d times", atOnce, grown)
	}
	waves(2*fillmark.MaxSmall+1, 0)
	if idle := b.Stats().IdleBytes; idle > 0 {
		t.Errorf("%d B are kept after the large requests have ended", idle)
	}
}

func TestSmallerRequestsDoNotKeepALargeBuffer(t *testing.T) {
	proctest.SetProcs(t, 1)
	b := &Buffers{IdleTimeout: driven}
	serve(t, b, 4<<20, 4<<20)
	for range fillmark.MaxSmall + 1 {
		serve(t, b, 32<<10, 32<<10, 32<<10)
	}
	if idle := b.Stats().IdleBytes; idle > 1<<20 {
		t.Errorf("%d B are kept", idle)
	}
}
