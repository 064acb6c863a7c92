package mistakes

import (
	"bytes"
	"sync"
)

var missingReset = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func MissingReset(name string) string {
	pool := &missingReset
	buf := pool.Get().(*bytes.Buffer)
	defer pool.Put(buf)
	buf.WriteString(name)
	return buf.String()
}
