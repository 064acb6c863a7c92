package pinnedmemory

import "github.com/repool-go/repool"

var slabs repool.Slices[byte]

func keepTrailer(file []byte) {
	slabs.Put(file[len(file)-1024:]) // want `pinned-memory: .* pools the tail of an array`
}

func recycle(b []byte) { slabs.Put(b) }

func keepRest(file []byte, n int) {
	recycle(file[n:]) // want `pinned-memory: recycle\(file\[n:\]\) pools the tail`
}

func cutUp(slab []byte) {
	for ; len(slab) >= 1024; slab = slab[1024:] {
		slabs.Put(slab[:1024:1024])
	}
}

func cutUpByOffset(slab []byte) {
	for at := 0; at < len(slab); at += 1024 {
		slabs.Put(slab[at : at+1024 : at+1024])
	}
}
