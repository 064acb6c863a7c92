package websocket_test

import (
	"bytes"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gorilla/websocket"
)

// A client connects on loopback, and has twenty messages of 4 KB echoed.
func BenchmarkOrdinaryUse(b *testing.B) {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
		if err != nil {
			return
		}
		defer conn.Close()
		for {
			kind, message, err := conn.ReadMessage()
			if err != nil || conn.WriteMessage(kind, message) != nil {
				return
			}
		}
	}))
	defer server.Close()
	message := bytes.Repeat([]byte("message "), 500)
	for i := 0; i < b.N; i++ {
		conn, _, err := new(websocket.Dialer).Dial("ws"+server.URL[len("http"):], nil)
		for j := 0; j < 20 && err == nil; j++ {
			if err = conn.WriteMessage(websocket.TextMessage, message); err == nil {
				_, _, err = conn.ReadMessage()
			}
		}
		if err != nil {
			b.Fatal(err)
		}
		conn.Close()
	}
}
