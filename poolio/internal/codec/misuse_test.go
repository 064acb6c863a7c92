//go:build go1.26

package codec_test

import (
	"bufio"
	"bytes"
	stdgzip "compress/gzip"
	stdzlib "compress/zlib"
	"errors"
	"io"
	"sync"
	"testing"

	"github.com/repool-go/repool/poolio/gzip"
	"github.com/repool-go/repool/poolio/internal/codec"
	"github.com/repool-go/repool/poolio/zlib"
	"github.com/repool-go/repool/pooltest"
)

func TestZeroValuesWorkAfterReset(t *testing.T) {
	for _, pair := range [][2]codec.Compressor{{new(gzip.Writer), new(stdgzip.Writer)}, {new(zlib.Writer), new(stdzlib.Writer)}} {
		var outputs [2]bytes.Buffer
		for i, w := range pair {
			w.Reset(&outputs[i])
			_, err := w.Write(text[:1000])
			must(t, errors.Join(err, w.Close()))
		}
		if !bytes.Equal(outputs[0].Bytes(), outputs[1].Bytes()) {
			t.Errorf("a zero %T writes other bytes", pair[0])
		}
	}
	var z gzip.Reader
	z.Multistream(false)
	must(t, z.Reset(bytes.NewReader(formats["gzip"].standard.compress(t, text[:1000], 1, nil))))
	wantToRead(t, &z, text[:1000])
}

func wantToRead(t *testing.T, r io.Reader, want []byte) {
	t.Helper()
	if got, err := io.ReadAll(r); err != nil || !bytes.Equal(got, want) {
		t.Errorf("read %d bytes that should be %d (%v)", len(got), len(want), err)
	}
}

// roundTrip is another user, who must notice nothing.
func roundTrip(t *testing.T, f format) {
	want := text[100:3000]
	z, err := f.newReader(bytes.NewReader(f.compress(t, want, 1, nil)), nil)
	must(t, err)
	wantToRead(t, z, want)
}

func TestCopiesDoNotGiveBackTwice(t *testing.T) {
	pooltest.Check(t)
	wantAllBack(t, "gzip.Writer")
	wantAllBack(t, "gzip.Reader")
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = w.Write(text[:100])
	copied := *w
	must(t, w.Close())
	if _, err := copied.Write(text[:100]); err == nil {
		t.Error("a copy could write after Close")
	}
	_ = copied.Close()
	copied.Reset(nil)

	r, err := gzip.NewReader(&out)
	must(t, err)
	twin := *r
	wantToRead(t, r, text[:100])
	wantToRead(t, &twin, nil)
}

func TestCallsFromInsideACallGiveNothingBack(t *testing.T) {
	eachFormat(t, func(t *testing.T, name string, ours, standard format) {
		pooltest.Check(t)
		var out bytes.Buffer
		var w codec.Compressor
		w, _ = ours.newWriter(writerFunc(func(p []byte) (int, error) {
			before := statsOf(name + ".Writer").Puts
			if out.Len() == 0 {
				if w.Close() == nil {
					t.Error("Close succeeded during a Close")
				}
				w.Reset(nil)
			}
			if statsOf(name+".Writer").Puts != before {
				t.Error("a compressor was given back while it ran")
			}
			return out.Write(p)
		}), 1, nil)
		_ = w.Close()

		in := bytes.NewReader(standard.compress(t, text[:20<<10], 1, nil))
		var z io.ReadCloser
		z, err := ours.newReader(readerFunc(func(p []byte) (int, error) {
			if z != nil {
				must(t, z.Close())
				_ = resetReader(z, bytes.NewReader(nil), nil)
				roundTrip(t, ours)
			}
			return in.Read(p)
		}), nil)
		must(t, err)
		got := make([]byte, 20<<10)
		if n, _ := z.Read(got); !bytes.Equal(got[:n], text[:20<<10]) {
			t.Errorf("the call that was under way read %d bytes, or wrong ones", n)
		}
	})
}

func TestCloseFromOtherGoroutines(t *testing.T) {
	eachFormat(t, func(t *testing.T, name string, ours, standard format) {
		wantAllBack(t, name+".Writer")
		stream := standard.compress(t, text[:10<<10], 1, nil)
		for range 30 {
			w, _ := ours.newWriter(io.Discard, 1, nil)
			must(t, w.Flush())
			z, err := ours.newReader(bytes.NewReader(stream), nil)
			must(t, err)
			var wg sync.WaitGroup
			wg.Go(func() { _, _ = w.Write(text[:70<<10]) })
			for range 2 {
				wg.Go(func() { _, _ = w.Close(), z.Close() })
			}
			wantToRead(t, z, text[:10<<10])
			roundTrip(t, ours)
			wg.Wait()
			_ = w.Close()
		}
	})
}

func TestCloseDoesNotWaitForARead(t *testing.T) {
	pipe, feed := io.Pipe()
	go func() { _ = gzip.NewWriter(feed).Flush() }()
	z, err := gzip.NewReader(pipe)
	must(t, err)
	failed := make(chan error)
	go func() { _, err := io.ReadAll(z); failed <- err }()
	_, _ = feed.Write(nil) // returns once Read is under way
	must(t, z.Close())
	feed.CloseWithError(errBroken)
	if err := <-failed; !errors.Is(err, errBroken) {
		t.Error(err)
	}
}

func TestNobodySeesAnEarlierUsersBytes(t *testing.T) {
	secret := bytes.Repeat([]byte("secret"), 10<<10)
	look := func(p []byte) {
		if bytes.Contains(p[:cap(p)], secret[:12]) {
			t.Fatal("another user's bytes can be seen")
		}
	}
	eachFormat(t, func(t *testing.T, _ string, ours, standard format) {
		secretStream := ours.compress(t, secret, 0, nil)
		w, _ := ours.newWriter(writerFunc(func(p []byte) (int, error) { look(p); return len(p), nil }), 0, nil)
		_, err := w.Write(text[:100])
		must(t, errors.Join(err, w.Close()))

		for _, kind := range []func(io.Reader) io.Reader{
			func(r io.Reader) io.Reader { return struct{ io.Reader }{r} },
			func(r io.Reader) io.Reader { return byteReader{r} },
			func(r io.Reader) io.Reader { return bufio.NewReaderSize(r, 16) },
		} {
			z, err := ours.newReader(kind(bytes.NewReader(secretStream)), nil)
			must(t, err)
			wantToRead(t, z, secret)
			in := bytes.NewReader(standard.compress(t, text[:10<<10], 0, nil))
			z, err = ours.newReader(kind(readerFunc(func(p []byte) (int, error) { look(p); return in.Read(p) })), nil)
			must(t, err)
			wantToRead(t, z, text[:10<<10])
		}
	})
}

func TestForgottenCloseIsNoLeak(t *testing.T) {
	eachFormat(t, func(t *testing.T, _ string, ours, _ format) {
		pooltest.Check(t)
		var out bytes.Buffer
		w, _ := ours.newWriter(&out, 1, nil)
		must(t, w.Flush())
		_, err := ours.newReader(&out, nil)
		must(t, err)
	})
}
