package diagnosis

import (
	"bytes"
	"io"

	"github.com/repool-go/repool"
)

var buffers repool.Buffers

func exportPooled(w io.Writer, format func(*bytes.Buffer)) error {
	buf := buffers.Get() // was new(bytes.Buffer)
	defer buffers.Put(buf)

	format(buf)
	_, err := buf.WriteTo(w)
	return err
}
