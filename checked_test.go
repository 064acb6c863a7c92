//go:build go1.26

package repool_test

import (
	"bytes"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/race"
)

type record struct {
	refs [2]atomic.Int32
	n    int
	text bytes.Buffer
	view []byte // of memory that is not the record's
}

func records() *repool.Pool[*record] {
	return &repool.Pool[*record]{Name: "records", New: func() *record { return new(record) }}
}

// The traces in a report must lead through these.

//go:noinline
func takeOne[T any](get func() T) T { return get() }

//go:noinline
func giveBack[T any](put func(T), v T) { put(v) }

var misuses = map[string]struct {
	commit func()
	want   []string
}{
	"second Put": {func() {
		p := records()
		r := takeOne(p.Get)
		giveBack(p.Put, r)
		p.Put(r)
	}, []string{`double-put: pool "records"`, "takeOne", "giveBack", "second Put:"}},

	"second Put into another pool": {func() {
		p, other := records(), new(repool.Pool[any])
		r := p.Get()
		p.Put(r)
		other.Put(r)
		runtime.KeepAlive(p)
	}, []string{"double-put: an unnamed Pool[interface {}]", `first Put, into pool "records"`}},

	"second Put that Keep turns away": {func() {
		p, puts := records(), 0
		p.Keep = func(*record) bool { puts++; return puts == 1 }
		r := p.Get()
		p.Put(r)
		p.Put(r)
	}, []string{"double-put"}},

	"second Put under small limits": {func() {
		p := records()
		p.MaxIdle, p.Budget, p.Size = 2, repool.NewBudget(300), func(*record) int { return 100 }
		for range 50 {
			p.Put(p.Get())
		}
		r := p.Get()
		p.Put(r)
		p.Put(r)
	}, []string{"double-put"}},

	"second Put in a batch": {func() {
		p, batch := records(), make([]*record, 20)
		p.GetMany(batch[:19])
		batch[19] = batch[0]
		p.PutMany(batch)
	}, []string{"double-put"}},

	"second Put through a Local": {func() {
		l := records().Local()
		r := takeOne(l.Get)
		l.Put(r)
		l.Put(r)
	}, []string{"double-put", "takeOne"}},

	"second Put of a map": {func() {
		var p repool.Pool[map[int]int]
		m := map[int]int{}
		p.Put(m)
		p.Put(m)
	}, []string{"double-put", "Get: not seen"}},

	"overlapping slices": {func() {
		s := new(repool.Slices[int32])
		b := s.Get(1024)
		s.Put(b)
		s.Put(b[512:])
	}, []string{"double-put: an unnamed Slices[int32]", "overlaps"}},

	"write, found at the next Get": {func() {
		p := records()
		r := takeOne(p.Get)
		giveBack(p.Put, r)
		r.n++
		p.Put(p.Get())
	}, []string{`use-after-put: pool "records"`, "takeOne", "giveBack"}},

	"write, found before reuse": {func() {
		p, batch := records(), make([]*record, 100)
		p.GetMany(batch)
		first := batch[0]
		first.text.WriteString("old")
		p.PutMany(batch)
		first.text.Bytes()[0]++
		p.Put(p.Get())
	}, []string{"use-after-put"}},

	"write, found at eviction": {func() {
		var p repool.Pool[*[]int]
		b := make([]int, 0, 9)
		p.Put(&b)
		_ = append(b, 1)
		p.Clear()
	}, []string{"use-after-put"}},

	"write to a buffer's bytes": {func() {
		var b repool.Buffers
		buf := b.Get()
		buf.WriteString("reply")
		kept := buf.Bytes()
		b.Put(buf)
		kept[0] = 'R'
		b.Put(b.Get())
	}, []string{"use-after-put: an unnamed Buffers"}},

	"write to a slice": {func() {
		s := &repool.Slices[byte]{Wipe: true}
		b := s.Get(100)
		s.Put(b)
		b[99] = 1
		s.Put(s.Get(100))
	}, []string{"use-after-put"}},
}

// faultsOf runs f in the checked mode.
func faultsOf(f func()) (faults []string) {
	session := check.Begin(func(fault *check.Fault) { faults = append(faults, fault.Error()) })
	f()
	session.End()
	return faults
}

func wantText(t *testing.T, text string, want []string) {
	t.Helper()
	for _, s := range want {
		if !strings.Contains(text, s) {
			t.Errorf("no %q in the report:\n%s", s, text)
		}
	}
}

func TestCheckedModeReportsTailsOfLargeArrays(t *testing.T) {
	proctest.NeedNative(t)
	s := new(repool.Slices[byte])
	faults := faultsOf(func() {
		b := s.Get(1 << 20)
		giveBack(s.Put, b[len(b)-4096:])
	})
	if len(faults) != 1 || s.Stats().Idle != 0 {
		t.Fatalf("%d slices are idle, after the faults %q", s.Stats().Idle, faults)
	}
	wantText(t, faults[0], []string{"pinned-memory", "4096 B keeps alive the 1044480 B", "giveBack"})

	if faults := faultsOf(func() {
		s.Put(make([]byte, 1<<20)[100<<10:]) // most of its array
		s.Put(make([]byte, 8<<10)[7<<10:])   // a small array
		s.Put(make([]byte, 1<<20)[1<<20-1:]) // too small to be kept
		for piece := range slices.Chunk(make([]byte, 1<<20), 16<<10) {
			s.Put(piece)
		}
		for range 100 {
			s.Put(s.Get(16 << 10))
		}
	}); faults != nil {
		t.Errorf("false alarms: %q", faults)
	}
}

func TestCheckedModeReports(t *testing.T) {
	for name, misuse := range misuses {
		t.Run(name, func(t *testing.T) {
			if race.Enabled && strings.HasPrefix(name, "write") {
				t.Skip("the race detector would fail this test: see the corpus")
			}
			faults := faultsOf(misuse.commit)
			if len(faults) != 1 {
				t.Fatalf("%d faults: %q", len(faults), faults)
			}
			wantText(t, faults[0], misuse.want)
		})
	}
}

func TestCheckedModeFromTheEnvironment(t *testing.T) {
	const variable = "REPOOL_TEST_MISUSE"
	if name := os.Getenv(variable); name != "" {
		misuses[name].commit()
		return
	}
	if testing.Short() {
		t.Skip("runs the test binary")
	}
	for name, misuse := range misuses {
		child := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
		child.Env = append(os.Environ(), variable+"="+name, "REPOOL_CHECK=1")
		out, err := child.CombinedOutput()
		if err == nil {
			t.Errorf("%s: the program ran on", name)
		}
		wantText(t, string(out), misuse.want)
	}
}

func TestCheckedModeReachesPoolsInUse(t *testing.T) {
	p := records()
	for range 5000 {
		p.Put(p.Get())
	}
	if faults := faultsOf(func() { r := p.Get(); p.Put(r); p.Put(r) }); len(faults) != 1 {
		t.Errorf("faults: %q", faults)
	}
	r := p.Get() // unchecked again, so nothing may be remembered of it
	if faults := faultsOf(func() { r.n++; p.Put(r) }); len(faults) != 0 {
		t.Errorf("faults: %q", faults)
	}
}

func TestCheckedModePassesCorrectPrograms(t *testing.T) {
	p, s, b := records(), new(repool.Slices[byte]), &repool.Buffers{Budget: repool.NewBudget(200 << 10)}
	faults := faultsOf(func() {
		var wg sync.WaitGroup
		for range 4 {
			wg.Go(func() {
				input := make([]byte, 10)
				for i := range 300 {
					r, slice, buf := p.Get(), s.Make(100), b.Get()
					r.n, r.view = i, input
					slice = append(slice, make([]byte, i)...) // sometimes another array
					buf.Write(make([]byte, i*100))
					p.Put(r)
					s.Put(slice)
					b.Put(buf)
					input[0]++
					r.refs[1].Add(1)
				}
			})
		}
		wg.Wait()

		var pieces repool.Pool[[]byte]
		arena := make([]byte, 128)
		pieces.Put(arena[:64])
		pieces.Put(arena[64:])

		var headers repool.Pool[*[]byte]
		slab := make([]byte, 128)
		headers.Put(new(slab[:64]))
		slab[64]++
		headers.Clear()

		small := repool.Slices[byte]{MaxCap: 100}
		small.Put(append(small.Get(10), make([]byte, 100)...))
		small.Put(small.Get(200))
		small.Put(small.Get(0))

		var empty repool.Pool[*struct{}]
		empty.Put(new(struct{}))
		empty.Put(new(struct{}))

		for range 5 { // the addresses of a collected pool's values are used again
			for range 500 {
				new(repool.Pool[*record]).Put(new(record))
			}
			runtime.GC()
		}
	})
	if len(faults) > 0 {
		t.Errorf("%d false alarms, the first:\n%s", len(faults), faults[0])
	}
	if s := p.Stats(); s.Idle == 0 || s.Made != uint64(s.Idle) || s.Idle > 12 {
		t.Errorf("what is held back must be little, and count as idle: %+v", s)
	}
}

func TestEarlierTradesHideNoLeak(t *testing.T) {
	var s repool.Slices[byte]
	var inner []string
	faultsOf(func() {
		s.Put(append(s.Get(10), make([]byte, 100)...))
		inner = faultsOf(func() { s.Get(10); s.Get(1 << 27) })
	})
	if len(inner) != 1 || !strings.Contains(inner[0], "2 taken") {
		t.Errorf("faults: %q", inner)
	}
}

func TestCheckedModePoisons(t *testing.T) {
	if race.Enabled {
		t.Skip("the race detector would report these reads")
	}
	faultsOf(func() {
		s, wiped, b := new(repool.Slices[byte]), &repool.Slices[byte]{Wipe: true}, new(repool.Buffers)
		slice, secret, buf := s.Make(8), wiped.Make(8), b.Get()
		buf.Write(make([]byte, 100<<10))
		text := buf.Bytes()[:8]
		s.Put(slice)
		wiped.Put(secret)
		b.Put(buf)
		if poison := bytes.Repeat([]byte{0xdb}, 8); !bytes.Equal(slice, poison) || !bytes.Equal(text, poison) || secret[0] != 0 {
			t.Errorf("after Put: %x, %x, and %x with Wipe", slice, text, secret)
		}
	})
}

func TestCheckedModeHoldsBackFewBytes(t *testing.T) {
	var s repool.Slices[byte]
	faultsOf(func() {
		for range 10 {
			s.Put(s.Get(3 << 20))
		}
	})
	if made := s.Stats().Made; made != 2 {
		t.Errorf("made %d slices of 3 MiB", made)
	}
}
