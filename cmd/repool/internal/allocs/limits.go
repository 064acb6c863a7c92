package allocs

import (
	"fmt"
	"io"
	"iter"

	"github.com/google/pprof/profile"

	"github.com/repool-go/repool/lab/unit"
)

// These keep the reading of any profile within about 1 GB. Its length alone would not: two
// bytes can stand for a record of hundreds, and one byte for a whole chain of inlined calls.
// A profile from Go has four parts to a sample, and 10 to 30 frames.
const (
	maxBytes  = 32 << 20 // unpacked
	maxParts  = 1_000_000
	maxFrames = 3_000_000 // on all the stacks together
	maxString = 64 << 10
)

var errTooManyFrames = fmt.Errorf("too large: the stacks may have at most %d frames in all", maxFrames)

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		return nil, errTooLong
	}
	return data, err
}

var errTooLong = fmt.Errorf("too large: a profile may have at most %s when it is unpacked", unit.Size(maxBytes))

// checkParts counts the strings, lists and messages of a profile before they are decoded.
func checkParts(data []byte) error {
	const sampleField, locationField, stringField = 2, 4, 6 // the first two have messages inside
	parts := 0
	for field, inside := range partsOf(data) {
		if parts++; field == sampleField || field == locationField {
			for range partsOf(inside) {
				parts++
			}
		}
		if field == stringField && len(inside) > maxString {
			return fmt.Errorf("too large: a name may have at most %s", unit.Size(maxString))
		}
		if parts > maxParts {
			return fmt.Errorf("too large: a profile may have at most %d records, which is about %d samples", maxParts, maxParts/4)
		}
	}
	return nil
}

// partsOf yields the fields of a protocol buffer that have a length. It stops at a fault,
// which the decoder will report.
func partsOf(data []byte) iter.Seq2[uint64, []byte] {
	const varint, fixed64, delimited, fixed32 = 0, 1, 2, 5
	return func(yield func(uint64, []byte) bool) {
		number := func() (value uint64) { // it takes all that pprof's decoder does
			for shift := 0; len(data) > 0; shift += 7 {
				b := data[0]
				value, data = value|uint64(b&0x7f)<<shift, data[1:]
				if b < 0x80 {
					break
				}
			}
			return value
		}
		take := func(n uint64) (taken []byte) {
			n = min(n, uint64(len(data)))
			taken, data = data[:n], data[n:]
			return taken
		}
		for len(data) > 0 {
			switch key := number(); key & 7 {
			case varint:
				number()
			case fixed64:
				take(8)
			case fixed32:
				take(4)
			case delimited:
				if !yield(key>>3, take(number())) {
					return
				}
			default:
				return
			}
		}
	}
}

func checkFrames(p *profile.Profile) error {
	frames := 0
	for _, s := range p.Sample {
		if frames += max(depth(s), len(s.Location)); frames > maxFrames {
			return errTooManyFrames
		}
	}
	return nil
}

func depth(s *profile.Sample) (frames int) {
	for _, location := range s.Location {
		frames += len(location.Line)
	}
	return frames
}
