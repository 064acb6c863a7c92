package mistakes

import (
	"io"
	"sync"
)

var neverPut = sync.Pool{New: func() any { return new([32 << 10]byte) }}

func NeverPut(dst io.Writer, src io.Reader) {
	pool := &neverPut
	chunk := pool.Get().(*[32 << 10]byte)
	io.CopyBuffer(dst, src, chunk[:])
}
