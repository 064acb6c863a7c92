//go:build go1.26

package codec_test

import (
	"bufio"
	"bytes"
	"io"
	"math"
	"runtime"
	"strings"
	"testing"
	"weak"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/race"
	"github.com/repool-go/repool/poolio/internal/codec"
)

// A user is a writer, a reader and an error, and has a header's bytes.
type user struct {
	bytes.Buffer
	extra [100]byte
	fails string // "Read" at the last byte, "Write" early, both or neither
}

func (u *user) Error() string { return "broken" }

func (u *user) Write(p []byte) (int, error) {
	if strings.Contains(u.fails, "Write") && u.Len() > 200 {
		return 0, u
	}
	return u.Buffer.Write(p)
}

func (u *user) Read(p []byte) (int, error) {
	n, err := u.Buffer.Read(p)
	if strings.Contains(u.fails, "Read") && u.Len() == 0 {
		err = u
	}
	return n, err
}

func TestIdleValuesKeepNothingOfTheirUsers(t *testing.T) {
	eachFormat(t, func(t *testing.T, name string, ours, _ format) {
		for _, fails := range []string{"", "Read", "Write and Read"} {
			for i, source := range []func(*user) io.Reader{
				func(u *user) io.Reader { return u },
				func(u *user) io.Reader { return &u.Buffer },
				func(u *user) io.Reader { return struct{ io.Reader }{u} },
			} {
				u := &user{fails: fails}
				w, _ := ours.newWriter(u, 1, nil)
				headerOf(w).Extra = u.extra[:]
				_, _ = w.Write(text[:4000])
				if err := w.Close(); (err != nil) != strings.Contains(fails, "Write") {
					t.Fatal(err)
				}
				z, err := ours.newReader(source(u), nil)
				must(t, err)
				_, _ = io.ReadAll(z)
				gone := []weak.Pointer[byte]{weak.Make(&u.extra[0])}
				if extra := headerOf(z).Extra; extra != nil {
					gone = append(gone, weak.Make(&extra[0]))
				}
				if fails == "" && (statsOf(name+".Writer").Idle == 0 || statsOf(name+".Reader").Idle == 0) {
					t.Error("nothing is idle")
				}
				runtime.GC()
				for _, p := range gone {
					if p.Value() != nil {
						t.Errorf("source %d, failing %q: the user's memory is still alive", i, fails)
					}
				}
			}
		}
	})
}

// The call that failed may have left a goroutine that still uses their buffers.
func TestNothingIsReusedAfterAFailedReadOrWrite(t *testing.T) {
	eachFormat(t, func(t *testing.T, name string, ours, standard format) {
		stream := standard.compress(t, text[:4000], 0, nil)
		for _, fail := range []func([]byte) (int, error){
			func([]byte) (int, error) { return 0, errBroken },
			func([]byte) (int, error) { panic(errBroken) },
		} {
			before := statsOf(name + ".Writer").Rejected
			w, _ := ours.newWriter(writerFunc(fail), 1, nil)
			panics(func() { _ = w.Close() })
			if w.Reset(nil); statsOf(name+".Writer").Rejected != before+1 {
				t.Error("the compressor was kept")
			}
			for i, wrap := range []func(io.Reader) io.Reader{
				func(r io.Reader) io.Reader { return r },
				func(r io.Reader) io.Reader { return byteReader{r} },
				func(r io.Reader) io.Reader { return bufio.NewReaderSize(r, 16) },
			} {
				before := statsOf(name + ".Reader").Rejected
				z, err := ours.newReader(wrap(io.MultiReader(bytes.NewReader(stream[:100]), readerFunc(fail))), nil)
				must(t, err)
				panics(func() { _, _ = io.ReadAll(z) })
				must(t, resetReader(z, bytes.NewReader(stream), nil))
				if wantToRead(t, z, text[:4000]); statsOf(name+".Reader").Rejected != before+1 {
					t.Errorf("source %d: the decompressor was kept", i)
				}
			}
		}
	})
}

func memory() (m runtime.MemStats) {
	runtime.GC()
	runtime.ReadMemStats(&m)
	return m
}

func TestWarmRoundTripAllocatesUnder1KiB(t *testing.T) {
	if race.Enabled || check.On() {
		t.Skip("the tools allocate")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	eachFormat(t, func(t *testing.T, _ string, ours, _ format) {
		for _, dict := range [][]byte{nil, text[:5000]} {
			var stream bytes.Buffer
			got := make([]byte, 4<<10)
			trips := func(n int) {
				for range n {
					w, _ := ours.newWriter(&stream, -1, dict)
					_, _ = w.Write(text[:len(got)])
					must(t, w.Close())
					z, err := ours.newReader(&stream, dict)
					must(t, err)
					_, err = io.ReadFull(z, got)
					must(t, err)
				}
			}
			trips(10)
			before := memory().TotalAlloc
			trips(50)
			if each := (memory().TotalAlloc - before) / 50; each >= 1<<10 {
				t.Errorf("%d B, with a dictionary of %d", each, len(dict))
			}
		}
	})
}

func TestSizeIsWhatTheHeapHolds(t *testing.T) {
	want := func(t *testing.T, what any, create func() any) {
		var values [8]any
		create() // tables that all share
		before := memory().HeapAlloc
		for i := range values {
			values[i] = create()
		}
		held := float64(memory().HeapAlloc-before) / float64(len(values))
		if size := new(codec.Size).Of(values[0]); math.Abs(float64(size)/held-1) > 0.15 {
			t.Errorf("%v: the size is %d B, and the heap holds %.0f", what, size, held)
		}
		runtime.KeepAlive(&values)
	}
	eachFormat(t, func(t *testing.T, name string, ours, standard format) {
		for _, level := range []int{-2, 0, 1, 6, 9} {
			want(t, level, func() any {
				w, _ := standard.newWriter(io.Discard, level, nil)
				_, _ = w.Write(text[:1000])
				must(t, w.Close())
				return w
			})
		}
		stream := standard.compress(t, nil, 1, nil)
		want(t, "reader", func() any { z, _ := standard.newReader(bytes.NewReader(stream), nil); return z })

		roundTrip(t, ours)
		for pool, least := range map[string]int64{".Writer": 100 << 10, ".Reader": 32 << 10} {
			if s := statsOf(name + pool); s.Idle == 0 || s.IdleBytes < int64(s.Idle)*least {
				t.Errorf("%s: %d values are idle, in %d B", s.Name, s.Idle, s.IdleBytes)
			}
		}
	})
}
