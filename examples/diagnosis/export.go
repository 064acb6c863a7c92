// Package diagnosis is the patient of docs/diagnosis.md: one function, before
// and after it was given a pool.
package diagnosis

import (
	"bytes"
	"io"
	"strconv"

	"github.com/repool-go/repool"
)

// An Entry is a line of a log.
type Entry struct {
	Time    int64
	Message string
}

// ExportBefore writes entries to w in one Write, so that exports do not interleave.
func ExportBefore(w io.Writer, entries []Entry) error {
	return export(w, new(bytes.Buffer), entries)
}

var buffers repool.Buffers

// ExportAfter is ExportBefore with a pool.
func ExportAfter(w io.Writer, entries []Entry) error {
	buf := buffers.Get()
	defer buffers.Put(buf)
	return export(w, buf, entries)
}

func export(w io.Writer, buf *bytes.Buffer, entries []Entry) error {
	for _, e := range entries {
		buf.Write(strconv.AppendInt(buf.AvailableBuffer(), e.Time, 10))
		buf.WriteByte('\t')
		buf.WriteString(e.Message)
		buf.WriteByte('\n')
	}
	_, err := buf.WriteTo(w)
	return err
}
