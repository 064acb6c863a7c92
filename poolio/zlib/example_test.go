//go:build go1.26

package zlib_test

import (
	"bytes"
	"fmt"
	"io"
	"log"

	"github.com/repool-go/repool/poolio/zlib" // in place of compress/zlib
)

func ExampleWriter() {
	var stream bytes.Buffer
	w := zlib.NewWriter(&stream)
	fmt.Fprint(w, "hello")
	if err := w.Close(); err != nil {
		log.Fatal(err)
	}

	r, err := zlib.NewReader(&stream)
	if err != nil {
		log.Fatal(err)
	}
	text, err := io.ReadAll(r)
	fmt.Println(string(text), err)
	// Output: hello <nil>
}
