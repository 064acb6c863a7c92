// Package shared imports only sync, so it is initialised before os is.
package shared

import "sync"

const Origin = "disk"

var Pool = sync.Pool{New: func() any { return new(int) }}

func Use(n int) {
	for range n {
		Pool.Put(Pool.Get())
	}
}

func init() { Use(1) }
