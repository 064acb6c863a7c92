package main

import (
	"bytes"
	"compress/gzip"
	"net/http"
	"sync"
	"sync/atomic"
)

// compressors counts what repool counts for itself.
var compressors struct{ used, made atomic.Uint64 }

func plain(w http.ResponseWriter, q query) {
	var body bytes.Buffer
	if err := q.encode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}

	setHeaders(w)
	compressors.used.Add(1)
	compressed := newCompressor(w)
	_, _ = body.WriteTo(compressed)
	_ = compressed.Close()
}

func newCompressor(w http.ResponseWriter) *gzip.Writer {
	compressors.made.Add(1)
	return gzip.NewWriter(w)
}

// syncPools is what a careful programmer writes.
type syncPools struct {
	maxCap           int // of a buffer that is kept, or else each would end up with 5 MB
	buffers, writers sync.Pool
}

// A pooledWriter can forget its client without a second Reset, which is slow.
type pooledWriter struct {
	*gzip.Writer
	client struct{ http.ResponseWriter }
}

func (p *syncPools) serve(w http.ResponseWriter, q query) {
	body, ok := p.buffers.Get().(*bytes.Buffer)
	if !ok {
		body = new(bytes.Buffer)
	}
	defer func() {
		if body.Cap() <= p.maxCap {
			body.Reset()
			p.buffers.Put(body)
		}
	}()
	if err := q.encode(body); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}

	setHeaders(w)
	compressors.used.Add(1)
	compressed, ok := p.writers.Get().(*pooledWriter)
	if !ok {
		compressed = &pooledWriter{Writer: newCompressor(nil)}
	}
	compressed.client.ResponseWriter = w
	compressed.Reset(&compressed.client)
	_, _ = body.WriteTo(compressed)
	_ = compressed.Close()
	compressed.client.ResponseWriter = nil
	p.writers.Put(compressed)
}
