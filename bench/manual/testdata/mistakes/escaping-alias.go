package mistakes

import (
	"bytes"
	"sync"
)

var escapingAlias = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func EscapingAlias() []byte {
	pool := &escapingAlias
	buf := pool.Get().(*bytes.Buffer)
	defer pool.Put(buf)
	return buf.Bytes()
}
