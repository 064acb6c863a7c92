//go:build go1.26

package adapt

import (
	"reflect"
	"sync/atomic"
	"unsafe"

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
		pool.Size = wrappedBytes()
	}
	return pool
}

// wrappedBytes returns a function that gives the capacity of the first slice in a struct.
// That is how gorilla/websocket wraps its bytes. The type is not exported.
//
// If it were inlined, Go would inline no call in the function that it returns.
//
//go:noinline
func wrappedBytes() func(any) int {
	var last atomic.Pointer[layout] // one library puts one type in a pool
	return func(wrapper any) int {
		// An interface is a type and a pointer to the data, since a struct with a slice
		// is too large to lie in it. Reflection made a Get and Put half as slow again.
		words := (*[2]unsafe.Pointer)(unsafe.Pointer(&wrapper))
		l := last.Load()
		if l == nil || l.of != words[0] {
			l = &layout{words[0], sliceIn(reflect.TypeOf(wrapper))}
			last.Store(l)
		}
		if l.offset < 0 {
			return 0
		}
		return cap(*(*[]byte)(unsafe.Add(words[1], l.offset)))
	}
}

// A layout says where the slice in a type is.
type layout struct {
	of     unsafe.Pointer
	offset int // negative if there is none
}

func sliceIn(t reflect.Type) (offset int) {
	if t != nil && t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Type.Kind() == reflect.Slice {
				return int(f.Offset)
			}
		}
	}
	return -1
}
