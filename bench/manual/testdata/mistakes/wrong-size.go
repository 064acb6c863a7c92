package mistakes

import (
	"io"

	"github.com/repool-go/repool"
)

var packets = repool.Pool[[]byte]{New: func() []byte { return make([]byte, 1500) }}

func WrongSize(conn io.Reader) {
	pool := &packets
	b := pool.Get()
	n, _ := conn.Read(b)
	pool.Put(b[:n])
}
