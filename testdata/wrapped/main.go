//go:build go1.26

// Wrapped instantiates a Pool without importing repool, for a look at its machine code.
package main

import "github.com/repool-go/repool/testdata/wrapped/wrapper"

var pool wrapper.Pool[*int]

func main() { use() }

//go:noinline
func use() { pool.Put(pool.Get()) }
