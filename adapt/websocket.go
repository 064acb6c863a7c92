package adapt

import (
	"reflect"

	"github.com/repool-go/repool"
)

// WebSocket makes pool ready to be the WriteBufferPool of a gorilla/websocket
// Upgrader or Dialer, and returns it. Call it before the pool's first use.
//
// It sets a nil Size, so that idle bytes are counted and a Budget works. Leave New
// nil: on a miss Get then returns nil, and the connection makes its own buffer.
// Use one pool for each WriteBufferSize.
func WebSocket(pool *repool.Pool[any]) *repool.Pool[any] {
	if pool.Size == nil {
		pool.Size = wrappedBytes
	}
	return pool
}

// wrappedBytes returns the capacity of the slices in a struct, which is how
// gorilla/websocket wraps its bytes. The type is not exported. Asking what the
// elements are would add 6% to a Get and Put.
func wrappedBytes(wrapper any) (size int) {
	v := reflect.ValueOf(wrapper)
	if v.Kind() != reflect.Struct {
		return 0
	}
	for i := range v.NumField() {
		if f := v.Field(i); f.Kind() == reflect.Slice {
			size += f.Cap()
		}
	}
	return size
}
