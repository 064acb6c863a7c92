package main

import (
	"bytes"
	"io"
	"net/http"
	"strconv"
	"time"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/internal/stamp"
	"github.com/repool-go/repool/poolio"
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

// A fetcher gets an object from a backend, and sends it to w. That fails only if the
// client has gone.
type fetcher func(id, size int, w io.Writer)

// intoSlice is for a backend that announces an object's size.
func intoSlice(pool slicePool, latency time.Duration) fetcher {
	return func(id, size int, w io.Writer) {
		object := pool.Get(size)
		defer pool.Put(object)

		stamp.Fill(object, id)
		time.Sleep(latency)
		_, _ = w.Write(object)
	}
}

// intoBuffer is for a backend that sends pieces until it has no more.
func intoBuffer(pool bufferPool, latency time.Duration) fetcher {
	return func(id, size int, w io.Writer) {
		object := pool.Get()
		defer pool.Put(object)

		var piece [4 << 10]byte
		for object.Len() < size {
			object.Write(piece[:min(len(piece), size-object.Len())])
		}
		stamp.Fill(object.Bytes(), id)
		time.Sleep(latency)
		_, _ = w.Write(object.Bytes())
	}
}

// intoPoolio is for the same backend, when the object need not be one slice.
func intoPoolio(latency time.Duration) fetcher {
	return func(id, size int, w io.Writer) {
		var object poolio.Buffer
		defer object.Reset()

		var memory [4 << 10]byte
		for piece := stamp.Piece(memory[:], id); object.Len() < size; {
			_, _ = object.Write(piece[:min(len(piece), size-object.Len())])
		}
		time.Sleep(latency)
		_, _ = object.WriteTo(w)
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
		w.Header().Set("Content-Type", "application/octet-stream")
		w.Header().Set("Content-Length", strconv.Itoa(size))
		fetch(id, size, w)
	})
	return mux
}
