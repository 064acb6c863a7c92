package main

import (
	"bytes"
	"sync"
	"testing"

	"google.golang.org/grpc/mem"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/adapt"
	"github.com/repool-go/repool/pooltest"
)

// Each starts an echo on an adapter, and also returns its pool's Stats.
var libraries = map[string]func(*repool.Budget) (echo, func() repool.Stats){
	"grpc": func(b *repool.Budget) (echo, func() repool.Stats) {
		pool := &repool.Slices[byte]{Budget: b}
		return grpcEcho(adapt.GRPC(pool)), pool.Stats
	},
	"ReverseProxy": func(b *repool.Budget) (echo, func() repool.Stats) {
		pool := &repool.Slices[byte]{Budget: b}
		return proxyEcho(adapt.Proxy(pool)), pool.Stats
	},
	"websocket": func(b *repool.Budget) (echo, func() repool.Stats) {
		pool := &repool.Pool[any]{Budget: b}
		return websocketEcho(adapt.WebSocket(pool)), pool.Stats
	},
}

// sendAllSizes has every client send bytes of its own, in sizes on both sides of
// the libraries' thresholds.
func sendAllSizes(t *testing.T, e echo) {
	var running sync.WaitGroup
	for client := range clients {
		running.Go(func() {
			for i, size := range []int{0, 1, 200, 1020, 1025, 4097, 16 << 10, 32<<10 + 1, 300_000, 50} {
				if err := e.check(client, bytes.Repeat([]byte{byte(clients*i + client)}, size)); err != nil {
					t.Error(err)
				}
			}
		})
	}
	running.Wait()
}

// The checked mode fails a test if a library writes to a buffer after Put, puts it
// twice, or never puts it.
func TestLibrariesKeepTheRules(t *testing.T) {
	for name, start := range libraries {
		t.Run(name, func(t *testing.T) {
			pooltest.Check(t)
			e, _ := start(nil)
			defer e.close()
			sendAllSizes(t, e)
		})
	}
}

// The proto codec joins a message that came in several frames, however small.
func TestGRPCGivesBackSmallBuffers(t *testing.T) {
	for _, size := range []int{2, 100, 1024} {
		var arrays repool.Slices[byte]
		half := mem.SliceBuffer(make([]byte, size/2))
		mem.BufferSlice{half, half}.MaterializeToBuffer(adapt.GRPC(&arrays)).Free()
		if s := arrays.Stats(); s.Gets != 1 || s.Puts != 1 {
			t.Errorf("%d B: %+v", size, s)
		}
	}
}

// Before gRPC v1.86 the default pool did not reach a server's transport.
func TestGRPCDefaultPoolServesBothEnds(t *testing.T) {
	e, stats := libraries["grpc"](nil)
	defer e.close()
	const calls = 100
	for range calls {
		if err := e.check(0, make([]byte, 2000)); err != nil {
			t.Fatal(err)
		}
	}
	if gets := stats().Gets; gets < 4*calls { // each end encodes one message, and reads one
		t.Errorf("%d Gets for %d calls", gets, calls)
	}
}

func TestLibrariesReuse(t *testing.T) {
	for name, start := range libraries {
		t.Run(name, func(t *testing.T) {
			e, stats := start(nil)
			defer e.close()
			for _, size := range []int{50, 2000} {
				e.load(make([]byte, size), 50)
			}
			if s := stats(); s.HitRate() < 0.85 {
				t.Errorf("%+v", s)
			}
		})
	}
}

func TestBudgetBoundsWhatLibrariesPut(t *testing.T) {
	for name, start := range libraries {
		t.Run(name, func(t *testing.T) {
			e, stats := start(repool.NewBudget(1000)) // less than any buffer
			defer e.close()
			sendAllSizes(t, e)
			if s := stats(); s.Idle > 0 || s.Dropped == 0 {
				t.Errorf("%+v", s)
			}
		})
	}
}
