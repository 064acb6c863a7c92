package main

import (
	"bytes"
	"net/http"
	"strconv"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/internal/stamp"
)

// Neither pool needs to be told the container's limit: both shed what is idle
// when the heap nears GOMEMLIMIT.
var (
	objectSlices  = repool.Slices[byte]{Name: "objects"}
	objectBuffers = repool.Buffers{Name: "objects"}
)

// A service needs no such interfaces. They let the rivals run the same handlers.
type (
	slicePool interface {
		Get(n int) []byte
		Put([]byte)
	}
	bufferPool interface {
		Get() *bytes.Buffer
		Put(*bytes.Buffer)
	}
)

// A fetcher gets an object from a backend, and passes it to send.
type fetcher func(id, size int, send func([]byte))

// intoSlice is for a backend that announces an object's size.
func intoSlice(pool slicePool, latency time.Duration) fetcher {
	return func(id, size int, send func([]byte)) {
		object := pool.Get(size)
		defer pool.Put(object)

		stamp.Fill(object, id)
		time.Sleep(latency)
		send(object)
	}
}

// intoBuffer is for a backend that sends pieces until it has no more.
func intoBuffer(pool bufferPool, latency time.Duration) fetcher {
	return func(id, size int, send func([]byte)) {
		object := pool.Get()
		defer pool.Put(object)

		var piece [4 << 10]byte
		for object.Len() < size {
			object.Write(piece[:min(len(piece), size-object.Len())])
		}
		stamp.Fill(object.Bytes(), id)
		time.Sleep(latency)
		send(object.Bytes())
	}
}

func routes(fetch fetcher) http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /objects/{id}/{size}", func(w http.ResponseWriter, r *http.Request) {
		id, idErr := strconv.Atoi(r.PathValue("id"))
		size, sizeErr := strconv.Atoi(r.PathValue("size"))
		if idErr != nil || sizeErr != nil || size < 0 || size > maxSize {
			http.NotFound(w, r)
			return
		}
		fetch(id, size, func(object []byte) {
			w.Header().Set("Content-Type", "application/octet-stream")
			w.Header().Set("Content-Length", strconv.Itoa(len(object)))
			_, _ = w.Write(object) // fails only if the client has gone
		})
	})
	return mux
}
