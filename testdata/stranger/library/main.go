// This program uses the released library, and nothing else.
package main

import (
	"fmt"

	"github.com/repool-go/repool"
)

var greetings = repool.Buffers{Name: "greetings"}

func main() {
	for range 2 {
		buf := greetings.Get()
		buf.WriteString("hello")
		greetings.Put(buf)
	}
	stats := greetings.Stats()
	fmt.Printf("%d Gets, %d Puts\n", stats.Gets, stats.Puts)
}
