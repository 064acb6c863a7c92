//go:build go1.26

package png

import (
	"errors"
	"image"
	"image/png"
	"io"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio/internal/codec"
)

// maxWidth is the widest image after which an encoder is kept. An encoder never
// shrinks its rows, which take up to 48 bytes for each pixel of the width.
const maxWidth = 16 << 10

// encoders has a pool for each level, by its negative. An encoder that changed
// level would make a new compressor.
var encoders [1 - BestCompression]repool.Pool[*encoder]

func init() {
	for i := range encoders {
		pool := &encoders[i]
		pool.Name = "poolio/png.Encoder"
		pool.New = func() *encoder { return new(encoder) }
		pool.Keep = func(e *encoder) bool { return e.widest <= maxWidth && !e.sink.Failed }
		pool.Size = func(e *encoder) int { return e.size.Of(&e.buffer) }
	}
}

// An encoder is a standard Encoder, and a pool of one buffer for it.
type encoder struct {
	standard png.Encoder
	buffer   png.EncoderBuffer
	sink     codec.Sink
	widest   int
	size     codec.Size
}

func (e *encoder) Get() *EncoderBuffer { return &e.buffer }
func (e *encoder) Put(*EncoderBuffer)  {}

// encode does not give the encoder back if m or w panics.
func encode(w io.Writer, m image.Image, level CompressionLevel) error {
	if level < BestCompression || level > DefaultCompression {
		level = DefaultCompression // as in the standard package
	}
	pool := &encoders[-level]
	e := pool.Get()
	e.standard = png.Encoder{CompressionLevel: level, BufferPool: e}
	e.sink.Dst = w
	err := e.standard.Encode(&e.sink, m)
	if width := m.Bounds().Dx(); width > e.widest {
		e.widest, e.size = width, codec.Size{}
	}
	e.forget()
	pool.Put(e)
	return err
}

var onePixel = image.NewGray(image.Rect(0, 0, 1, 1))

// forget makes the buffer let go of the user's image and writer, in the only way
// there is: by beginning another image. That stops at its first write.
func (e *encoder) forget() {
	e.sink.Dst = nil
	_ = e.standard.Encode(refuser{}, onePixel)
	e.standard.BufferPool = nil // or Size would count e twice
}

type refuser struct{}

func (refuser) Write([]byte) (int, error)       { return 0, errors.ErrUnsupported }
func (refuser) WriteString(string) (int, error) { return 0, errors.ErrUnsupported }
