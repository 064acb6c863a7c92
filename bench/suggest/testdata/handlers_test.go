package handlers_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/gorilla/handlers"
)

// A JSON reply of about 4 KB, to a client that accepts gzip.
func BenchmarkOrdinaryUse(b *testing.B) {
	var reply []byte
	for i := range [60]int{} {
		reply = fmt.Appendf(reply, `{"id": %d, "name": "customer %d", "balance": %d, "active": true},`, i, i*7919, i*i*31)
	}
	handler := handlers.CompressHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/json")
		_, _ = w.Write(reply)
	}))
	request := httptest.NewRequest(http.MethodGet, "/customers", nil)
	for b.Loop() {
		request.Header.Set("Accept-Encoding", "gzip") // the handler removes it
		handler.ServeHTTP(httptest.NewRecorder(), request)
	}
}
