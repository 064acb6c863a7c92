package main

import (
	"bytes"
	"strings"
)

// A heap is what a service keeps for itself. The more that is, the less often the
// collector runs. The more pointers it has, the longer each run takes.
type heap string

const (
	small     heap = "small"
	ofRecords heap = "records"
	ofBytes   heap = "bytes"
)

var heaps = []heap{small, ofRecords, ofBytes}

func (h heap) label() string {
	if h == small {
		return "a small heap"
	}
	return "32 MiB of " + string(h)
}

var ownData struct {
	records []*order
	bytes   []byte
}

func (h heap) fill() {
	const size, recordSize = 32 << 20, 8 + 112 + 16 // a pointer, an order and its product
	switch h {
	case ofRecords:
		ownData.records = make([]*order, size/recordSize)
		for i := range ownData.records {
			ownData.records[i] = &order{ID: i, Status: statuses[0], Product: strings.Clone(products[0])}
		}
	case ofBytes:
		ownData.bytes = bytes.Repeat([]byte{1}, size)
	}
}
