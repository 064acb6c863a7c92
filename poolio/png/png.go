//go:build go1.26

// Package png is [image/png] with a pooled encoder. Only the import changes: the
// names, the output and the errors are the same. Decoding is the standard
// package's own, and importing this one registers the format too.
package png

import (
	"image"
	"image/png"
	"io"
)

// The levels of compression.
const (
	DefaultCompression = png.DefaultCompression
	NoCompression      = png.NoCompression
	BestSpeed          = png.BestSpeed
	BestCompression    = png.BestCompression
)

type (
	// CompressionLevel is [image/png.CompressionLevel].
	CompressionLevel = png.CompressionLevel

	// EncoderBuffer is [image/png.EncoderBuffer].
	EncoderBuffer = png.EncoderBuffer

	// EncoderBufferPool is [image/png.EncoderBufferPool].
	EncoderBufferPool = png.EncoderBufferPool

	// FormatError is [image/png.FormatError].
	FormatError = png.FormatError

	// UnsupportedError is [image/png.UnsupportedError].
	UnsupportedError = png.UnsupportedError
)

// Decode is [image/png.Decode].
func Decode(r io.Reader) (image.Image, error) { return png.Decode(r) }

// DecodeConfig is [image/png.DecodeConfig].
func DecodeConfig(r io.Reader) (image.Config, error) { return png.DecodeConfig(r) }

// Encode writes m to w as a PNG, at the default level.
func Encode(w io.Writer, m image.Image) error { return encode(w, m, DefaultCompression) }

// An Encoder has the settings of an [image/png.Encoder].
type Encoder struct {
	CompressionLevel CompressionLevel

	// BufferPool, if it is set, is used in place of the package's own pool.
	BufferPool EncoderBufferPool
}

// Encode writes m to w as a PNG.
func (enc *Encoder) Encode(w io.Writer, m image.Image) error {
	if enc.BufferPool != nil {
		return (*png.Encoder)(enc).Encode(w, m)
	}
	return encode(w, m, enc.CompressionLevel)
}
