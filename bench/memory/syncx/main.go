//go:build !race

// Syncx prints syncx.Pool's row of the memory table. Importing syncx takes over
// the runtime's hook for sync.Pool, which then never lets a value go: so no other
// pool can be weighed in this process.
package main

import (
	"bytes"
	"fmt"
	"strings"

	"github.com/bytedance/gopkg/lang/syncx"

	"github.com/repool-go/repool/bench/internal/traffic"
)

func main() {
	fmt.Print(strings.Join(traffic.Measure(func() traffic.Server {
		p := &syncx.Pool{New: func() any { return new(bytes.Buffer) }}
		return traffic.ServeBuffers(func() *bytes.Buffer { return p.Get().(*bytes.Buffer) }, func(buf *bytes.Buffer) { p.Put(buf) })
	}), "\t"))
}
