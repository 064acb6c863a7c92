package mistakes

import (
	"sync"
)

var typeMismatch = sync.Pool{New: func() any { return new([]byte) }}

func TypeMismatch() {
	pool := &typeMismatch
	p := pool.Get().(*[]byte)
	defer pool.Put(&p)
}
