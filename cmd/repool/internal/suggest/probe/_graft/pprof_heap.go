// This file adds the live data of --heap, and measures the live heap.

package pprof

import (
	"os"
	"runtime"
	"runtime/metrics"
	"strconv"
	"sync"
)

// A repoolNode is like the small values that fill a service's heap. One large array would cost nothing to mark.
type repoolNode struct {
	left, right *repoolNode
	_           [repoolNodeSize - 2*strconv.IntSize/8]byte
}

const repoolNodeSize = 64

var repoolHeap struct {
	added *repoolNode

	sync.Mutex
	live                   [1]metrics.Sample
	collections, sum, peak int64
}

func repoolAddHeap() {
	size, _ := strconv.ParseInt(os.Getenv("REPOOL_SUGGEST_HEAP"), 10, 64)
	if size <= 0 {
		return
	}
	before, _ := repoolCostsSoFar()
	rate := runtime.MemProfileRate
	runtime.MemProfileRate = 0
	repoolHeap.added = repoolTree(size / repoolNodeSize)
	runtime.MemProfileRate = rate
	runtime.GC()
	after, _ := repoolCostsSoFar()
	repool.skipped = repoolCosts{after.cpu - before.cpu, after.bytes - before.bytes, after.collections - before.collections}
}

func repoolTree(nodes int64) *repoolNode {
	if nodes == 0 {
		return nil
	}
	return &repoolNode{left: repoolTree(nodes / 2), right: repoolTree((nodes - 1) / 2)}
}

// repoolWatchHeap notes the live heap after the next collection, and after each that follows.
func repoolWatchHeap() {
	runtime.AddCleanup(new(repoolNode), func(struct{}) {
		h := &repoolHeap
		h.Lock()
		h.live[0].Name = "/gc/heap/live:bytes"
		metrics.Read(h.live[:])
		live := int64(h.live[0].Value.Uint64())
		h.collections, h.sum, h.peak = h.collections+1, h.sum+live, max(h.peak, live)
		h.Unlock()
		repoolWatchHeap()
	}, struct{}{})
}

func repoolLiveHeap() (mean, peak int64) {
	h := &repoolHeap
	h.Lock()
	defer h.Unlock()
	return h.sum / max(h.collections, 1), h.peak
}
