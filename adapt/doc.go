//go:build go1.26

// Package adapt gives a repool pool to libraries that take one: gRPC,
// [net/http/httputil.ReverseProxy] and gorilla/websocket. It meets their
// interfaces by shape, and imports none of them.
//
// Each function takes a pool of yours, which keeps its Name, Budget and Stats.
package adapt
