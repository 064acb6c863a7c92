package main

import (
	"bytes"
	"log"
	"net/http"

	"github.com/repool-go/repool"
)

var pool = repool.Pool[*bytes.Buffer]{New: func() *bytes.Buffer { return new(bytes.Buffer) }}

func main() {
	log.Fatal(http.ListenAndServe("127.0.0.1:0", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		buf := pool.Get()
		defer pool.Put(buf)
		buf.WriteString("hello")
		buf.WriteTo(w)
	})))
}
