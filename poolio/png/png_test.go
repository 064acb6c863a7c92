//go:build go1.26

package png

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"image/color/palette"
	"image/draw"
	"image/png"
	"io"
	"math/rand/v2"
	"runtime"
	"testing"
	"weak"

	"github.com/repool-go/repool/internal/check"
	"github.com/repool-go/repool/internal/race"
)

func someImage(r *rand.Rand) image.Image {
	bounds := image.Rect(3, -2, 3+r.IntN(70), -2+r.IntN(40))
	kinds := []draw.Image{
		image.NewGray(bounds), image.NewGray16(bounds), image.NewRGBA(bounds), image.NewRGBA64(bounds),
		image.NewNRGBA(bounds), image.NewNRGBA64(bounds), image.NewAlpha(bounds), image.NewCMYK(bounds),
		image.NewPaletted(bounds, palette.Plan9[:1<<r.IntN(9)]),
	}
	m, opaque := kinds[r.IntN(len(kinds))], r.IntN(2) == 0
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			c := color.NRGBA{uint8(x * 3), uint8(y * 5), uint8(r.IntN(40)), 255}
			if !opaque {
				c.A = uint8(r.IntN(4) * 85)
			}
			m.Set(x, y, c)
		}
	}
	return m
}

// A limited writer fails after room bytes, and is its own error.
type limited struct {
	got  []byte
	room int
}

func (w *limited) Error() string { return "full" }

func (w *limited) Write(p []byte) (int, error) {
	if len(w.got)+len(p) > w.room {
		return 0, w
	}
	w.got = append(w.got, p...)
	return len(p), nil
}

func TestOutputIsTheStandardOne(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 0))
	for step := range 300 {
		m, level, room := someImage(r), CompressionLevel(r.IntN(6)-4), r.IntN(1<<(8+r.IntN(12)))
		got, want := limited{room: room}, limited{room: room}
		gotErr := (&Encoder{CompressionLevel: level}).Encode(&got, m)
		wantErr := (&png.Encoder{CompressionLevel: level}).Encode(&want, m)
		if !bytes.Equal(got.got, want.got) || fmt.Sprint(gotErr) != fmt.Sprint(wantErr) {
			t.Fatalf("step %d, a %T at level %d: got %d bytes and %v, want %d and %v", step, m, level, len(got.got), gotErr, len(want.got), wantErr)
		}
	}
}

func noise(width, height int) *image.Gray {
	m := image.NewGray(image.Rect(0, 0, width, height))
	_, _ = rand.NewChaCha8([32]byte{}).Read(m.Pix)
	return m
}

func TestIdleEncoderKeepsNothingOfItsUser(t *testing.T) {
	for _, room := range []int{0, 1000, 1 << 20} {
		encoders[0].Clear()
		m, w := noise(400, 400), &limited{room: room}
		if err := Encode(w, m); (err == nil) != (room == 1<<20) {
			t.Fatal(err)
		}
		picture, writer := weak.Make(m), weak.Make(w)
		runtime.GC()
		if picture.Value() != nil || writer.Value() != nil {
			t.Errorf("room for %d B: the image or the writer is alive", room)
		}
		if idle := encoders[0].Stats().Idle; (idle == 1) != (room == 1<<20) { // none after a failed Write
			t.Errorf("room for %d B: %d encoders are idle", room, idle)
		}
	}
}

func TestSizeFollowsTheWidestImage(t *testing.T) {
	if check.On() {
		t.Skip("the checked mode holds encoders back")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	encoders[0].Clear()
	idleAfter := func(width int) int64 {
		if err := Encode(io.Discard, noise(width, 1)); err != nil {
			t.Fatal(err)
		}
		return encoders[0].Stats().IdleBytes
	}
	idleAfter(100)
	narrow, wide, tooWide := idleAfter(100), idleAfter(maxWidth), idleAfter(maxWidth+1)
	if narrow < 500<<10 || narrow > 2<<20 || wide-narrow < 5*maxWidth || tooWide != 0 {
		t.Errorf("%d, %d and %d B are idle", narrow, wide, tooWide)
	}
}

func TestWarmEncodeAllocatesLittle(t *testing.T) {
	if race.Enabled || check.On() {
		t.Skip("the tools allocate")
	}
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	m := noise(50, 50)
	var before, after runtime.MemStats
	for i := range 22 {
		if i == 2 {
			runtime.ReadMemStats(&before)
		}
		_ = Encode(io.Discard, m)
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / 20; each > 1<<10 {
		t.Errorf("%d B for each image", each)
	}
}

type countingPool struct{ gets int }

func (p *countingPool) Get() *EncoderBuffer { p.gets++; return nil }
func (p *countingPool) Put(*EncoderBuffer)  {}

func TestUsersPoolIsUsed(t *testing.T) {
	pool := new(countingPool)
	if err := (&Encoder{BufferPool: pool}).Encode(io.Discard, noise(1, 1)); err != nil || pool.gets != 1 {
		t.Errorf("%d Gets (%v)", pool.gets, err)
	}
}
