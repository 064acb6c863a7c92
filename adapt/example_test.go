//go:build go1.26

package adapt_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/adapt"
)

func ExampleGRPCPool() {
	// Pass this to experimental.SetDefaultBufferPool, and gRPC does the rest.
	pool := adapt.GRPC(&repool.Slices[byte]{Name: "grpc"})

	buf := pool.Get(20_000)
	fmt.Println(len(*buf), cap(*buf))
	pool.Put(buf)
	// Output: 20000 20480
}

func ExampleProxyPool() {
	backend := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "hello")
	}))
	defer backend.Close()
	target, _ := url.Parse(backend.URL)

	buffers := &repool.Slices[byte]{Name: "proxy"}
	proxy := httputil.NewSingleHostReverseProxy(target)
	proxy.BufferPool = adapt.Proxy(buffers)

	reply := httptest.NewRecorder()
	proxy.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, "/", nil))
	fmt.Println(reply.Body, buffers.Stats().IdleBytes)
	// Output: hello 32768
}

func ExampleWebSocket() {
	// Make this the WriteBufferPool of a websocket.Upgrader or Dialer.
	pool := adapt.WebSocket(&repool.Pool[any]{Name: "websocket", Budget: repool.NewBudget(8 << 20)})

	fmt.Println(pool.Get())
	pool.Put(struct{ buf []byte }{make([]byte, 4096)})
	fmt.Println(pool.Budget.Used())
	// Output:
	// <nil>
	// 4096
}
