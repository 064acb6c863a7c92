//go:build go1.26

package check

import (
	"fmt"
	"unsafe"

	"github.com/repool-go/repool/internal/proc"
)

// Array is Bytes for a slice that its pool takes for a whole array.
func Array(at unsafe.Pointer, size int) Value {
	v := Bytes(at, size)
	v.whole = true
	return v
}

// A tail is a fault if the bytes before it pass both of these. So a slice that has
// lost a header, or was cut to an aligned address, is none.
const (
	leastBefore = 64 << 10
	timesItself = 4
)

// pinned returns a Fault if v keeps alive much more than its pool counts. The caller holds mu.
func pinned(v Value, r *idleValue) *Fault {
	if !v.whole || r.get != nil { // what a pool hands out was looked at when it came in
		return nil
	}
	before := proc.BytesBefore(v.own.at)
	if before < max(leastBefore, timesItself*v.own.size) {
		return nil
	}
	if _, piece := overlap(Bytes(unsafe.Add(v.own.at, -int(before)), int(before))); piece != nil {
		return nil // an array is being cut up, and all of it is pooled
	}
	return &Fault{fmt.Sprintf("repool: pinned-memory: %s: a slice of %d B keeps alive the %d B before it in its array\n",
		r.pool.Label, v.own.size, before) + r.put.format("Put")}
}
