package mistakes

import (
	"bytes"
	"sync"
)

func ForeignPut(pool *sync.Pool, callersBytes []byte) (string, error) {
	buf := bytes.NewBuffer(callersBytes)
	defer pool.Put(buf)
	return buf.ReadString('\n')
}
