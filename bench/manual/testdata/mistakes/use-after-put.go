package mistakes

import (
	"bytes"
	"io"
	"sync"
)

var useAfterPut = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func UseAfterPut(w io.Writer) {
	pool := &useAfterPut
	buf := pool.Get().(*bytes.Buffer)
	data := buf.Bytes()
	pool.Put(buf)
	w.Write(data)
}
