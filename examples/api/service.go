package main

import (
	"net/http"

	"github.com/repool-go/repool/poolio"
	"github.com/repool-go/repool/poolio/gzip" // in place of compress/gzip
)

// withPoolio differs from plain only in the import, the buffer's type and the Reset.
func withPoolio(w http.ResponseWriter, q query) {
	var body poolio.Buffer
	defer body.Reset()
	if err := q.encode(&body); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}

	setHeaders(w)
	compressed := gzip.NewWriter(w)
	_, _ = body.WriteTo(compressed) // fails only if the client has gone
	_ = compressed.Close()
}
