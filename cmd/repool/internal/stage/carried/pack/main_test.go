package main

import (
	"archive/zip"
	"bytes"
	"maps"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/stage/carried"
)

func TestCopyIsFresh(t *testing.T) {
	var packed bytes.Buffer
	if err := pack(zip.NewWriter(&packed)); err != nil {
		t.Fatal(err)
	}
	fresh, err := zip.NewReader(bytes.NewReader(packed.Bytes()), int64(packed.Len()))
	if err != nil {
		t.Fatal(err)
	}
	copied, err := carried.Files()
	if err != nil {
		t.Fatal(err)
	}
	sums := func(archive *zip.Reader) map[string]uint32 { // another Go may compress in another way
		all := map[string]uint32{}
		for _, f := range archive.File {
			all[f.Name] = f.CRC32
		}
		return all
	}
	if !maps.Equal(sums(fresh), sums(copied.(*zip.Reader))) {
		t.Error("the library has changed: run go generate ./cmd/repool/internal/stage/carried")
	}
}
