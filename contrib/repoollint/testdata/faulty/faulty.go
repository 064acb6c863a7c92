package faulty

import "sync"

func Late(pool *sync.Pool, b []byte) byte {
	pool.Put(b)
	return b[0]
}
