package main

import (
	"bytes"
	"fmt"

	"github.com/repool-go/repool"
)

var pool = repool.Pool[*bytes.Buffer]{New: func() *bytes.Buffer { return new(bytes.Buffer) }}

func main() {
	buf := pool.Get()
	defer pool.Put(buf)
	buf.WriteString("hello")
	fmt.Println(buf)
}
