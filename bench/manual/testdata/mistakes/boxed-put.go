package mistakes

import (
	"sync"
)

var boxedPut = sync.Pool{New: nil}

func BoxedPut(b []byte) {
	pool := &boxedPut
	pool.Put(b) // b is a []byte
}
