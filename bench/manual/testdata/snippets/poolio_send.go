package snippets

import (
	"io"

	"github.com/repool-go/repool/poolio"
	"github.com/repool-go/repool/poolio/gzip"
)

func send(w io.Writer, report *Report) error {
	var buf poolio.Buffer
	defer buf.Reset()
	if err := report.Render(&buf); err != nil {
		return err
	}
	compressed := gzip.NewWriter(w)
	if _, err := buf.WriteTo(compressed); err != nil {
		return err
	}
	return compressed.Close()
}

type Report struct{}

func (*Report) Render(io.Writer) error { return nil }
