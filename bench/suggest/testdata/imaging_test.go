package imaging_test

import (
	"image"
	"image/color"
	"io"
	"testing"

	"github.com/disintegration/imaging"
)

func picture() image.Image {
	p := image.NewNRGBA(image.Rect(0, 0, 320, 240))
	for y := 0; y < 240; y++ {
		for x := 0; x < 320; x++ {
			p.SetNRGBA(x, y, color.NRGBA{uint8(x), uint8(y), uint8(x * y / 64), 255})
		}
	}
	return p
}

// A picture of 320 by 240 is saved as a PNG.
func BenchmarkOrdinaryUse(b *testing.B) {
	p := picture()
	for b.Loop() {
		if err := imaging.Encode(io.Discard, p, imaging.PNG); err != nil {
			b.Fatal(err)
		}
	}
}

// It is first cut and scaled to 100 by 100.
func BenchmarkThumbnailToPNG(b *testing.B) {
	p := picture()
	for b.Loop() {
		if err := imaging.Encode(io.Discard, imaging.Thumbnail(p, 100, 100, imaging.Linear), imaging.PNG); err != nil {
			b.Fatal(err)
		}
	}
}
