// Package stamp makes content that is particular to one request, so that bytes
// left by any other are noticed.
package stamp

import (
	"bytes"
	"fmt"
	"strconv"
)

// Fill covers b with the number id, over and over.
func Fill(b []byte, id int) {
	var memory [24]byte
	n := copy(b, append(strconv.AppendInt(memory[:0], int64(id), 10), ';'))
	for n < len(b) {
		n += copy(b[n:], b[:n])
	}
}

// Piece fills b, and returns as much of it as can be repeated to make the same content.
func Piece(b []byte, id int) []byte {
	Fill(b, id)
	return b[:bytes.LastIndexByte(b, ';')+1]
}

// Make returns size bytes that Fill has covered.
func Make(id, size int) []byte {
	b := make([]byte, size)
	Fill(b, id)
	return b
}

// Match returns an error that shows where got first differs from want, or nil.
func Match(got, want []byte) error {
	if bytes.Equal(got, want) {
		return nil
	}
	at := 0
	for at < min(len(got), len(want)) && got[at] == want[at] {
		at++
	}
	return fmt.Errorf("wrong content at byte %d of %d: got %.24q, want %.24q", at, len(want), got[at:], want[at:])
}
