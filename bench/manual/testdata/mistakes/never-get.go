package mistakes

import (
	"bytes"
	"sync"
)

func NeverGet(pool *sync.Pool, name string) {
	buf := pool.New().(*bytes.Buffer)
	defer pool.Put(buf)
	buf.WriteString(name)
}
