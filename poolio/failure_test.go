//go:build go1.26

package poolio

import (
	"bytes"
	"io"
	"runtime"
	"testing"

	"github.com/repool-go/repool"
)

// A real Read or Write that gives up, as on a timeout, may leave a goroutine that goes on
// with the slice. Nobody else may get that memory then.
func TestBlockOfAFailedCallIsNeverUsedAgain(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	for _, size := range []int{100, 5000, 100 << 10} {
		for _, end := range []ending{failing, panicking} {
			var held []byte
			fail := func(p []byte) (int, error) { held = p; return 0, end.or(nil) }
			takeAllAndFail := func(p []byte) (int, error) { held = p; return len(p), end.or(nil) }
			data := func() io.Reader { return source(text[:size], size, quietly, false) }
			var b Buffer
			for name, call := range map[string]func(){
				"Copy's Read":  func() { _, _ = Copy(writerFunc(nil), readerFunc(fail)) },
				"Copy's Write": func() { _, _ = Copy(writerFunc(fail), data()) },
				"ReadAll":      func() { _, _ = ReadAll(io.MultiReader(data(), readerFunc(fail))) },
				"ReadFrom":     func() { _, _ = b.ReadFrom(io.MultiReader(data(), readerFunc(fail))) },
				"WriteTo":      func() { _, _ = b.Write(text[:size]); _, _ = b.WriteTo(writerFunc(fail)) },
				"a whole Write": func() {
					_, _ = b.Write(text[:size])
					_, _ = b.WriteTo(writerFunc(takeAllAndFail))
				},
			} {
				panicOf(call)
				rest := b.Bytes()
				if clear(held); !bytes.Equal(b.Bytes(), rest) {
					t.Errorf("%s, %d B: the Buffer still uses the block", name, size)
				}
				b.Reset()
				useEveryKindOfBlock(size)
				if len(held) == 0 || bytes.Count(held, []byte{0}) != len(held) {
					t.Errorf("%s, %d B: the next user got the block", name, size)
				}
			}
		}
	}
}

func useEveryKindOfBlock(size int) {
	filled(text[:smallBlock]).Reset()
	filled(text[:size]).Reset()
	var b Buffer
	_, _ = b.ReadFrom(bytes.NewReader(text[:256<<10]))
	b.Reset()
	_, _ = ReadAll(bytes.NewReader(text[:256<<10]))
	_, _ = Copy(sink(new([]byte), len(text), quietly), source(text[:32<<10], 32<<10, quietly, false))
}

func TestBlockOfAFailedCallIsStillWiped(t *testing.T) {
	b := Buffer{Pool: &repool.Slices[byte]{Wipe: true}}
	_, _ = b.WriteString("secret")
	var held []byte
	_, _ = b.WriteTo(writerFunc(func(p []byte) (int, error) { held = p; return 0, errBroken }))
	if b.String() != "secret" || string(held) == "secret" {
		t.Errorf("the Buffer holds %q, and its old block %q", b.String(), held)
	}
}
