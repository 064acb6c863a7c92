package main

import (
	"net/http"
	"net/http/httptest"

	"github.com/gorilla/websocket"
)

func websocketEcho(pool websocket.BufferPool) echo {
	upgrader := websocket.Upgrader{WriteBufferPool: pool}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		conn := must(upgrader.Upgrade(w, r, nil))
		defer func() { _ = conn.Close() }()
		for {
			kind, message, err := conn.ReadMessage()
			if err != nil || conn.WriteMessage(kind, message) != nil {
				return
			}
		}
	}))
	dialer := websocket.Dialer{WriteBufferPool: pool}
	var conns [clients]*websocket.Conn
	for i := range conns {
		conn, _, err := dialer.Dial("ws://"+server.Listener.Addr().String(), nil) //nolint:bodyclose // Dial says that there is no need
		conns[i] = must(conn, err)
	}
	return echo{
		send: func(client int, message []byte) ([]byte, error) {
			if err := conns[client].WriteMessage(websocket.BinaryMessage, message); err != nil {
				return nil, err
			}
			_, reply, err := conns[client].ReadMessage()
			return reply, err
		},
		close: func() {
			for _, conn := range conns {
				_ = conn.Close()
			}
			server.Close()
		},
	}
}
