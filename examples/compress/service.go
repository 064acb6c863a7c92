package main

import (
	"compress/gzip"
	"errors"
	"io"
	"net/http"
	"strconv"

	"github.com/repool-go/repool"
)

const maxBody = 8 << 20

var (
	// However large the last burst was, no more than this stays idle.
	budget = repool.NewBudget(32 << 20)

	chunks  = repool.Slices[byte]{Name: "chunks", Budget: budget}
	replies = repool.Buffers{Name: "replies", Budget: budget}

	// A gzip.Writer cannot say what it holds, but at one level that is always the same.
	writers = repool.Pool[*gzip.Writer]{
		Name:    "gzip writers",
		MaxIdle: 32,
		Size:    func(*gzip.Writer) int { return 800 << 10 },
		New:     func() *gzip.Writer { return gzip.NewWriter(io.Discard) },
		Reset:   func(zw *gzip.Writer) { zw.Reset(io.Discard) }, // or it would keep its last reply alive
	}
)

func serviceRoutes() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("POST /{$}", handleCompress)
	return mux
}

// handleCompress builds the whole reply first, so that a failure can have a status.
func handleCompress(w http.ResponseWriter, r *http.Request) {
	reply := replies.Get()
	defer replies.Put(reply)

	if err := compress(reply, http.MaxBytesReader(w, r.Body, maxBody)); err != nil {
		status := http.StatusBadRequest
		if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
			status = http.StatusRequestEntityTooLarge
		}
		http.Error(w, err.Error(), status)
		return
	}
	w.Header().Set("Content-Type", "application/gzip")
	w.Header().Set("Content-Length", strconv.Itoa(reply.Len()))
	_, _ = reply.WriteTo(w) // fails only if the client has gone
}

func compress(dst io.Writer, src io.Reader) error {
	chunk := chunks.Get(32 << 10)
	defer chunks.Put(chunk)

	zw := writers.Get()
	defer writers.Put(zw)
	zw.Reset(dst)
	if _, err := io.CopyBuffer(zw, src, chunk); err != nil {
		return err
	}
	return zw.Close()
}
