package main

import (
	"bytes"
	stdgzip "compress/gzip"
	"encoding/json"
	"image"
	stdpng "image/png"
	"io"
	"sync"

	"github.com/repool-go/repool/bench/internal/scoreboard"
	"github.com/repool-go/repool/poolio/gzip"
	"github.com/repool-go/repool/poolio/png"
)

// A codec opens the two ends of a stream.
type codec struct {
	writer func(io.Writer) io.WriteCloser
	reader func(io.Reader) io.Reader
}

func must[T any](v T, err error) T {
	scoreboard.Must(err)
	return v
}

func compressContests() []contest {
	return []contest{
		roundTrips("gzip", codec{
			func(w io.Writer) io.WriteCloser { return stdgzip.NewWriter(w) },
			func(r io.Reader) io.Reader { return must(stdgzip.NewReader(r)) },
		}, codec{
			func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) },
			func(r io.Reader) io.Reader { return must(gzip.NewReader(r)) },
		}),
		thumbnails(),
	}
}

func roundTrips(name string, standard, ours codec) contest {
	message, arrived := must(json.Marshal(someItems(100)))[:4000], make([]byte, 4000)
	var stream bytes.Buffer
	write := func(w io.WriteCloser) {
		must(w.Write(message))
		scoreboard.Must(w.Close())
	}
	read := func(r io.Reader) { must(io.ReadFull(r, arrived)) }
	with := func(c codec) func(int) {
		return repeat(func() {
			write(c.writer(&stream))
			read(c.reader(&stream))
		})
	}

	var writers, readers sync.Pool
	byHand := repeat(func() {
		w, ok := writers.Get().(io.WriteCloser)
		if ok {
			w.(interface{ Reset(io.Writer) }).Reset(&stream)
		} else {
			w = standard.writer(&stream)
		}
		write(w)
		writers.Put(w)

		r, ok := readers.Get().(io.Reader)
		if ok {
			scoreboard.Must(r.(*stdgzip.Reader).Reset(&stream))
		} else {
			r = standard.reader(&stream)
		}
		read(r)
		readers.Put(r)
	})
	return contest{name + ": write and read 4 KB of JSON", []entrant{{"sync.Pool by hand", byHand}, {"no pool", with(standard)}, {"poolio", with(ours)}}}
}

type encoderBuffers struct{ pool sync.Pool }

func (b *encoderBuffers) Put(buffer *png.EncoderBuffer) { b.pool.Put(buffer) }

func (b *encoderBuffers) Get() *png.EncoderBuffer {
	buffer, _ := b.pool.Get().(*png.EncoderBuffer)
	return buffer
}

func thumbnails() contest {
	m := image.NewNRGBA(image.Rect(0, 0, 64, 64))
	for i := range m.Pix {
		m.Pix[i] = byte(i%256*(i/256)/64 + i%4*60)
	}
	with := func(encode func(io.Writer, image.Image) error) func(int) {
		return repeat(func() { scoreboard.Must(encode(io.Discard, m)) })
	}
	byHand := stdpng.Encoder{BufferPool: new(encoderBuffers)}
	return contest{"PNG: encode 64 by 64 pixels", []entrant{{"sync.Pool by hand", with(byHand.Encode)}, {"no pool", with(stdpng.Encode)}, {"poolio", with(png.Encode)}}}
}
