//go:build go1.26

package check

import (
	"testing"
	"unsafe"
)

func TestMemoryIsBounded(t *testing.T) {
	defer func(was bool) { always = was }(always)
	always = true
	memory, pool := make([]byte, 4*maxRecords), new(Pool)
	for i := range 2 * maxRecords {
		Put(pool, Bytes(unsafe.Pointer(&memory[i]), 1), func() bool { return true }, func() {}).Report()
		Got(pool, Bytes(unsafe.Pointer(&memory[2*maxRecords+i]), 1)).Report()
	}
	if len(idle) != maxRecords || len(inUse) > maxRecords {
		t.Errorf("%d idle and %d lent values are remembered", len(idle), len(inUse))
	}
	idle = nil
}
