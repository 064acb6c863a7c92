package mistakes

import (
	"bytes"
	"sync"
)

var unboundedPut = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func UnboundedPut(name string) {
	pool := &unboundedPut
	buf := pool.Get().(*bytes.Buffer)
	buf.WriteString(name)
	buf.Reset()
	pool.Put(buf)
}
