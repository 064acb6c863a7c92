//go:build go1.26

package png_test

import (
	"bytes"
	"fmt"
	"image"
	"log"

	"github.com/repool-go/repool/poolio/png" // in place of image/png
)

func ExampleEncoder() {
	var file bytes.Buffer
	encoder := png.Encoder{CompressionLevel: png.BestSpeed}
	if err := encoder.Encode(&file, image.NewGray(image.Rect(0, 0, 64, 48))); err != nil {
		log.Fatal(err)
	}
	config, err := png.DecodeConfig(&file)
	fmt.Println(config.Width, config.Height, err)
	// Output: 64 48 <nil>
}
