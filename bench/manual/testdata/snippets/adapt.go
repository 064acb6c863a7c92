package snippets

import (
	"net/http/httputil"

	"github.com/gorilla/websocket"
	"github.com/repool-go/repool"
	"github.com/repool-go/repool/adapt"
	"google.golang.org/grpc/experimental"
)

func init() {
	experimental.SetDefaultBufferPool(adapt.GRPC(&repool.Slices[byte]{Name: "grpc"}))
}

func _(proxy *httputil.ReverseProxy, upgrader *websocket.Upgrader) {
	proxy.BufferPool = adapt.Proxy(&repool.Slices[byte]{Name: "proxy"})
	upgrader.WriteBufferPool = adapt.WebSocket(&repool.Pool[any]{Name: "websocket"})
}
