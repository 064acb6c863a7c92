//go:build go1.26

package adapt_test

import (
	"bytes"
	"runtime"
	"testing"
	"weak"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/adapt"
)

// The tests through gRPC and gorilla/websocket themselves are in bench/adapters.

func TestGRPCReusesAPrefixWholeAndZeroed(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, length := range []int{0, 1, 1024, 1025, 20_000} {
		pool := adapt.GRPC(new(repool.Slices[byte]))
		first := pool.Get(length)
		whole := (*first)[:cap(*first)]
		copy(whole, bytes.Repeat([]byte{1}, len(whole)))
		prefix := whole[:0]
		pool.Put(&prefix)

		again := *pool.Get(length)
		if len(again) != length || cap(again) != len(whole) || &again[:1][0] != &whole[0] {
			t.Errorf("Get(%d): length %d and capacity %d, or another array", length, len(again), cap(again))
		}
		if bytes.Count(again[:cap(again)], []byte{0}) != cap(again) {
			t.Errorf("Get(%d) holds old data", length)
		}
	}
}

func TestGRPCIgnoresNil(t *testing.T) {
	var arrays repool.Slices[byte]
	pool := adapt.GRPC(&arrays)
	pool.Put(nil)
	pool.Put(new([]byte))
	if s := arrays.Stats(); s.Puts != 0 {
		t.Errorf("%+v", s)
	}
}

func TestGRPCHeadersKeepNoArrayAlive(t *testing.T) {
	pool := adapt.GRPC(&repool.Slices[byte]{Budget: repool.NewBudget(0)})
	buf := pool.Get(1 << 20)
	array := weak.Make(&(*buf)[0])
	pool.Put(buf)
	if runtime.GC(); array.Value() != nil {
		t.Error("an array that the Budget dropped is alive")
	}
	runtime.KeepAlive(pool)
}

func TestProxyGetHasItsLengthAfterAnEmptyPut(t *testing.T) {
	pool := adapt.Proxy(new(repool.Slices[byte]))
	pool.Put(pool.Get()[:0])
	if n := len(pool.Get()); n != 32<<10 {
		t.Errorf("length %d", n)
	}
}

func TestWebSocketSize(t *testing.T) {
	pool := adapt.WebSocket(new(repool.Pool[any]))
	if n := pool.Size("no struct"); n != 0 {
		t.Errorf("a string holds %d B", n)
	}
	if n := pool.Size(struct {
		n   int
		buf []byte
	}{7, make([]byte, 1, 50)}); n != 50 {
		t.Errorf("a struct holds %d B, want 50", n)
	}
	if adapt.WebSocket(&repool.Pool[any]{Size: func(any) int { return 3 }}).Size(nil) != 3 {
		t.Error("the caller's Size was replaced")
	}
}

func TestWarmAdaptersDoNotAllocate(t *testing.T) {
	arrays := new(repool.Slices[byte])
	grpc, proxy, socket := adapt.GRPC(arrays), adapt.Proxy(arrays), adapt.WebSocket(new(repool.Pool[any]))
	socket.Put(struct{ buf []byte }{make([]byte, 4096)})
	for name, use := range map[string]func(){
		"GRPC":      func() { grpc.Put(grpc.Get(100)); grpc.Put(grpc.Get(50_000)) },
		"Proxy":     func() { proxy.Put(proxy.Get()) },
		"WebSocket": func() { socket.Put(socket.Get()) },
	} {
		if n := testing.AllocsPerRun(1000, use); n != 0 {
			t.Errorf("%s: %v allocations", name, n)
		}
	}
}
