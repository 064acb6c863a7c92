//go:build !race

package main

import (
	"runtime"
	"strings"
	"testing"
)

// BenchmarkContests runs the same work under go test, for its profilers.
func BenchmarkContests(b *testing.B) {
	plain := strings.NewReplacer(" ", "-", ",", "", ":", "")
	for _, c := range contests {
		for _, e := range c.entrants() {
			b.Run("work="+plain.Replace(c.name)+"/impl="+plain.Replace(e.name), func(b *testing.B) {
				defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(c.procs))
				b.ReportAllocs()
				e.run(b.N)
			})
		}
	}
}
