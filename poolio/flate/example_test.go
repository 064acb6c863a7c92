//go:build go1.26

package flate_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/repool-go/repool/poolio/flate" // in place of compress/flate
)

func ExampleWriter() {
	dict := []byte(`{"status":"shipped"}`)

	var stream bytes.Buffer
	w, err := flate.NewWriterDict(&stream, flate.BestCompression, dict)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Fprint(w, `{"status":"shipped","id":7}`)
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	text, err := io.ReadAll(flate.NewReaderDict(&stream, dict))
	fmt.Println(string(text), err)
	// Output: {"status":"shipped","id":7} <nil>
}
