//go:build go1.26

package codec_test

import (
	stdflate "compress/flate"
	stdgzip "compress/gzip"
	stdzlib "compress/zlib"
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"testing"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio/flate"
	"github.com/repool-go/repool/poolio/gzip"
	"github.com/repool-go/repool/poolio/internal/codec"
	"github.com/repool-go/repool/poolio/zlib"
)

// A format is one package, behind signatures that all share. gzip ignores dict.
type format struct {
	newWriter func(dst io.Writer, level int, dict []byte) (codec.Compressor, error)
	newReader func(src io.Reader, dict []byte) (io.ReadCloser, error)
}

var formats = map[string]struct{ ours, standard format }{
	"gzip": {format{
		func(w io.Writer, level int, _ []byte) (codec.Compressor, error) { return gzip.NewWriterLevel(w, level) },
		func(r io.Reader, _ []byte) (io.ReadCloser, error) { return gzip.NewReader(r) },
	}, format{
		func(w io.Writer, level int, _ []byte) (codec.Compressor, error) {
			return stdgzip.NewWriterLevel(w, level)
		},
		func(r io.Reader, _ []byte) (io.ReadCloser, error) { return stdgzip.NewReader(r) },
	}},
	"zlib": {format{
		func(w io.Writer, level int, dict []byte) (codec.Compressor, error) {
			return zlib.NewWriterLevelDict(w, level, dict)
		},
		zlib.NewReaderDict,
	}, format{
		func(w io.Writer, level int, dict []byte) (codec.Compressor, error) {
			return stdzlib.NewWriterLevelDict(w, level, dict)
		},
		stdzlib.NewReaderDict,
	}},
	"flate": {format{
		func(w io.Writer, level int, dict []byte) (codec.Compressor, error) {
			return flate.NewWriterDict(w, level, dict)
		},
		func(r io.Reader, dict []byte) (io.ReadCloser, error) { return flate.NewReaderDict(r, dict), nil },
	}, format{
		func(w io.Writer, level int, dict []byte) (codec.Compressor, error) {
			return stdflate.NewWriterDict(w, level, dict)
		},
		func(r io.Reader, dict []byte) (io.ReadCloser, error) { return stdflate.NewReaderDict(r, dict), nil },
	}},
}

func eachFormat(t *testing.T, test func(t *testing.T, name string, ours, standard format)) {
	for name, f := range formats {
		t.Run(name, func(t *testing.T) { test(t, name, f.ours, f.standard) })
	}
}

// headerOf returns the Header of a gzip Writer or Reader, and a spare one for others.
func headerOf(stream any) *gzip.Header {
	switch z := stream.(type) {
	case *gzip.Writer:
		return &z.Header
	case *stdgzip.Writer:
		return &z.Header
	case *gzip.Reader:
		return &z.Header
	case *stdgzip.Reader:
		return &z.Header
	}
	return new(gzip.Header)
}

func resetReader(z io.Reader, src io.Reader, dict []byte) error {
	if z, ok := z.(interface{ Reset(io.Reader) error }); ok {
		return z.Reset(src)
	}
	return z.(stdflate.Resetter).Reset(src, dict)
}

func (f format) compress(t *testing.T, data []byte, level int, dict []byte) (out []byte) {
	w, err := f.newWriter(writerFunc(func(p []byte) (int, error) {
		out = append(out, p...)
		return len(p), nil
	}), level, dict)
	must(t, err)
	_, err = w.Write(data)
	must(t, errors.Join(err, w.Close()))
	return out
}

// text is JSON that compresses well, and then noise that does not.
var text = func() (p []byte) {
	r := rand.New(rand.NewPCG(1, 1))
	for len(p) < 200<<10 {
		p = fmt.Appendf(p, `{"id":%d,"name":"item-%x","price":%.2f,"tags":["new","sale"]},`, r.IntN(1e6), r.Uint32(), r.Float64()*100)
	}
	for len(p) < 400<<10 {
		p = append(p, byte(r.Uint32()))
	}
	return p
}()

var errBroken = errors.New("broken")

type readerFunc func([]byte) (int, error)

func (f readerFunc) Read(p []byte) (int, error) { return f(p) }

type writerFunc func([]byte) (int, error)

func (f writerFunc) Write(p []byte) (int, error) { return f(p) }

// byteReader makes a flate.Reader of a type that the packages do not know.
type byteReader struct{ io.Reader }

func (r byteReader) ReadByte() (byte, error) {
	var c [1]byte
	_, err := io.ReadFull(r.Reader, c[:])
	return c[0], err
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func statsOf(name string) repool.Stats {
	for _, s := range repool.All() {
		if s.Name == "poolio/"+name {
			return s
		}
	}
	return repool.Stats{}
}

// wantAllBack fails the test if it ends with a value of that pool that is not back.
func wantAllBack(t *testing.T, name string) {
	before := statsOf(name)
	t.Cleanup(func() {
		if s := statsOf(name); s.Gets == before.Gets || s.Gets-before.Gets != s.Puts-before.Puts {
			t.Errorf("%s had %d Gets and %d Puts", name, s.Gets-before.Gets, s.Puts-before.Puts)
		}
	})
}
