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

// wrappedBytes returns a function that gives the capacity of the slices in a struct.
// That is how gorilla/websocket wraps its bytes. The type is not exported.
func wrappedBytes() func(any) int {
	var last atomic.Pointer[layout] // one library puts one type in a pool
	return func(wrapper any) (size int) {
		l := last.Load()
		if t := reflect.TypeOf(wrapper); l == nil || l.of != t {
			l = layoutOf(t)
			last.Store(l)
		}
		// A struct with a slice is too large to lie in the interface itself, so the
		// second word points to it. Reflection made a Get and Put half as slow again.
		data := (*[2]unsafe.Pointer)(unsafe.Pointer(&wrapper))[1]
		for _, offset := range l.slices {
			size += cap(*(*[]byte)(unsafe.Add(data, offset)))
		}
		return size
	}
}

// A layout says where the slices in a type are.
type layout struct {
	of     reflect.Type
	slices []uintptr
}

func layoutOf(t reflect.Type) *layout {
	l := &layout{of: t}
	if t != nil && t.Kind() == reflect.Struct {
		for f := range t.Fields() {
			if f.Type.Kind() == reflect.Slice {
				l.slices = append(l.slices, f.Offset)
			}
		}
	}
	return l
}
