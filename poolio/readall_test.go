//go:build go1.26

package poolio

import (
	"bytes"
	"io"
	"slices"
	"testing"
)

// A reader that takes one message at each Read, or that tees them, can tell the sizes.
func TestReadAllCannotBeToldFromTheStandardOne(t *testing.T) {
	observe := func(readAll func(io.Reader) ([]byte, error), size, step int) (seen []int) {
		in := bytes.NewReader(text[:size])
		all, err := readAll(readerFunc(func(p []byte) (int, error) {
			seen = append(seen, len(p), cap(p), len(p)-bytes.Count(p, []byte{0}))
			return in.Read(p[:min(len(p), step)])
		}))
		if err != nil || !bytes.Equal(all, text[:size]) {
			t.Errorf("%d bytes were not read: %v", size, err)
		}
		return append(seen, cap(all))
	}
	for _, size := range []int{0, 3, 480, 500, 512, 513, 921, 4097, 40_000, 100_000, 3 << 20} {
		for _, step := range []int{250, 1 << 30} {
			if size/step < 1000 && !slices.Equal(observe(ReadAll, size, step), observe(io.ReadAll, size, step)) {
				t.Errorf("%d bytes, %d at a time:\n got %v\nwant %v", size, step, observe(ReadAll, size, step), observe(io.ReadAll, size, step))
			}
		}
	}
}
