package mistakes

import (
	"bytes"
	"sync"
)

var doublePut = sync.Pool{New: func() any { return new(bytes.Buffer) }}

func DoublePut(err error) error {
	pool := &doublePut
	buf := pool.Get().(*bytes.Buffer)
	defer pool.Put(buf)
	if err != nil {
		pool.Put(buf)
		return err
	}
	return nil
}
