//go:build go1.26

package gzip_test

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"os"

	"github.com/repool-go/repool/poolio/gzip" // in place of compress/gzip
)

func ExampleWriter() {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	w.Name = "note.txt"
	fmt.Fprintln(w, "hello")
	if err := w.Close(); err != nil { // gives the compressor back
		log.Fatal(err)
	}
	fmt.Printf("%x\n", file.Next(2))
	// Output: 1f8b
}

func ExampleReader() {
	var file bytes.Buffer
	w := gzip.NewWriter(&file)
	fmt.Fprintln(w, "hello")
	_ = w.Close()

	r, err := gzip.NewReader(&file)
	if err != nil {
		log.Fatal(err)
	}
	if _, err := io.Copy(os.Stdout, r); err != nil { // the end gives the decompressor back
		log.Fatal(err)
	}
	// Output: hello
}
