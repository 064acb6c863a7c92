//go:build go1.26

package codec_test

import (
	"bufio"
	"bytes"
	"flag"
	"fmt"
	"hash/crc32"
	"io"
	"math/rand/v2"
	"slices"
	"testing"
	"testing/iotest"
	"time"

	"github.com/repool-go/repool/poolio/gzip"
)

var seeds = flag.Uint64("seeds", 150, "how many random lives each Writer and Reader is put through")

func someText(r *rand.Rand) []byte { return text[r.IntN(260<<10):][:r.IntN(1<<r.IntN(18))] }

// More dictionaries than there are pools for them, so that some share one.
var dictionaries = [][]byte{nil, nil, nil, {}, text[:1], text[:100], text[1:101], text[:5000], text[:40<<10]}

func someHeader(r *rand.Rand) gzip.Header {
	return []gzip.Header{
		{},
		{Name: "größe.txt", Comment: "a comment", OS: 3, ModTime: time.Unix(1e9, 0)},
		{Extra: []byte("four")},
		{Extra: []byte{}},
		{Name: "not Latin-1: 世"},
	}[r.IntN(5)]
}

// A life notes all that can be seen of a Writer or Reader under random calls.
type life struct {
	*rand.Rand
	notes []string
}

func (l *life) note(what string, results ...any) {
	l.notes = append(l.notes, fmt.Sprintln(what, results))
}

func wantSameLives(t *testing.T, ours, standard format, live func(*life, format)) {
	for seed := range *seeds {
		got, want := life{Rand: rand.New(rand.NewPCG(seed, 0))}, life{Rand: rand.New(rand.NewPCG(seed, 0))}
		live(&got, ours)
		live(&want, standard)
		for i := range max(len(got.notes), len(want.notes)) {
			if i == len(got.notes) || i == len(want.notes) || got.notes[i] != want.notes[i] {
				from := max(i-6, 0)
				t.Fatalf("seed %d: got\n%s\nwant\n%s", seed, got.notes[from:min(i+1, len(got.notes))], want.notes[from:min(i+1, len(want.notes))])
			}
		}
	}
}

// someDestination notes each write. One in three fails or panics after some bytes.
func (l *life) someDestination() io.Writer {
	id, room, fate := l.Uint32(), l.IntN(1<<l.IntN(14)), l.IntN(6)
	return writerFunc(func(p []byte) (int, error) {
		l.note("output", id, len(p), crc32.ChecksumIEEE(p))
		switch room -= len(p); {
		case room < 0 && fate == 0:
			return 0, errBroken
		case room < 0 && fate == 1:
			panic(errBroken)
		}
		return len(p), nil
	})
}

func panics(f func()) (did bool) {
	defer func() {
		if r := recover(); r == any(errBroken) {
			did = true
		} else if r != nil {
			panic(r)
		}
	}()
	f()
	return false
}

func TestWritersBehaveAsTheStandardOnes(t *testing.T) {
	eachFormat(t, func(t *testing.T, name string, ours, standard format) {
		wantAllBack(t, name+".Writer")
		wantSameLives(t, ours, standard, func(l *life, f format) {
			dict := slices.Clone(dictionaries[l.IntN(len(dictionaries))])
			w, err := f.newWriter(l.someDestination(), l.IntN(14)-3, dict)
			if l.note("new", err); err != nil {
				return
			}
			defer w.Reset(nil)
			if name == "flate" {
				clear(dict) // the Writer has its own copy
			}
			for range 12 {
				// After these the standard Writers are in no defined state.
				var closeFailed bool
				panicked := panics(func() {
					switch l.IntN(8) {
					case 0, 1, 2:
						n, err := w.Write(someText(l.Rand))
						l.note("Write", n, err)
					case 3:
						l.note("Flush", w.Flush())
					case 4, 5:
						err := w.Close()
						l.note("Close", err)
						closeFailed = err != nil && name == "flate"
					case 6:
						*headerOf(w) = someHeader(l.Rand)
					case 7:
						w.Reset(l.someDestination())
					}
				})
				if panicked || closeFailed {
					w.Reset(l.someDestination())
				}
				l.note("header", panicked, *headerOf(w))
			}
		})
	})
}

// someStream returns a stream that may be cut short, damaged, or followed by more.
func someStream(r *rand.Rand, files [][]byte) []byte {
	stream := slices.Clone(files[r.IntN(len(files))])
	switch r.IntN(8) {
	case 0:
		return stream[:r.IntN(len(stream))]
	case 1:
		stream[min(r.IntN(1<<r.IntN(16)), len(stream)-1)] ^= 1 << r.IntN(8)
	case 2:
		return append(stream, "some more bytes"...)
	case 3:
		return append(stream, files[r.IntN(len(files))]...)
	}
	return stream
}

func someSource(r *rand.Rand, in *bytes.Reader) io.Reader {
	failing := io.MultiReader(io.LimitReader(in, r.Int64N(1<<r.IntN(14))), iotest.ErrReader(errBroken))
	return []io.Reader{in, in, byteReader{in}, bufio.NewReaderSize(in, 100), struct{ io.Reader }{in}, iotest.DataErrReader(in), failing, byteReader{failing}}[r.IntN(8)]
}

func TestReadersBehaveAsTheStandardOnes(t *testing.T) {
	eachFormat(t, func(t *testing.T, name string, ours, standard format) {
		wantAllBack(t, name+".Reader")
		r, files := rand.New(rand.NewPCG(0, 0)), [][]byte(nil)
		for level := -2; level <= 9; level++ {
			var file bytes.Buffer
			w, _ := standard.newWriter(&file, level, [][]byte{nil, text[:5000]}[level&1])
			*headerOf(w) = gzip.Header{Name: fmt.Sprint(level), Extra: text[:level+2]}
			_, _ = w.Write(someText(r))
			must(t, w.Close())
			files = append(files, file.Bytes())
		}
		buf := make([]byte, 64<<10)
		wantSameLives(t, ours, standard, func(l *life, f format) {
			var z io.ReadCloser
			for range 6 {
				stream := someStream(l.Rand, files)
				in, dict := bytes.NewReader(stream), [][]byte{nil, text[:5000], text[:5000]}[l.IntN(3)]
				var err error
				if z == nil {
					z, err = f.newReader(someSource(l.Rand, in), dict)
					if l.note("new", err, in.Len()); err != nil {
						z = nil
						continue
					}
				} else {
					err = resetReader(z, someSource(l.Rand, in), dict)
				}
				l.note("open", err, in.Len(), *headerOf(z))
				opened, ended := err == nil, false
			calls:
				for range l.IntN(10) {
					switch l.IntN(6) {
					case 0:
						// After a failed Reset, gzip's Close speaks of the stream before.
						if opened || name != "gzip" {
							l.note("Close", z.Close())
						}
						if ended && name == "zlib" {
							break calls // see TestZlibReadAfterTheEndAndClose
						}
					case 1:
						if z, ok := z.(interface{ Multistream(bool) }); ok {
							z.Multistream(l.IntN(4) == 0)
						}
					default:
						n, err := z.Read(buf[:l.IntN(1<<(8+l.IntN(9)))])
						ended = ended || err == io.EOF
						l.note("Read", n, err, crc32.ChecksumIEEE(buf[:n]), in.Len(), *headerOf(z))
					}
				}
			}
			if z != nil {
				_, _ = io.Copy(io.Discard, z)
			}
		})
	})
}

// The standard reader takes whatever follows the stream for a second checksum.
// Ours has let go of its source, and answers as if nothing followed.
func TestZlibReadAfterTheEndAndClose(t *testing.T) {
	var results [2]string
	for i, f := range []format{formats["zlib"].ours, formats["zlib"].standard} {
		z, err := f.newReader(bytes.NewReader(f.compress(t, text[:10], 1, nil)), nil)
		must(t, err)
		wantToRead(t, z, text[:10])
		results[i] = fmt.Sprint(z.Close(), z.Close(), fmt.Sprint(z.Read(make([]byte, 1))), z.Close())
	}
	if results[0] != results[1] {
		t.Errorf("got %s, want %s", results[0], results[1])
	}
}

// The stream was made with the dictionary, and its header has been changed to deny that.
func TestZlibStreamThatAsksForNoDictionaryGetsNone(t *testing.T) {
	secret, zlib := text[:100], formats["zlib"]
	stream := append([]byte{0x78, 0x9c}, zlib.standard.compress(t, secret, 9, secret)[6:]...)
	for _, f := range []format{zlib.standard, zlib.ours} {
		z, err := f.newReader(bytes.NewReader(stream), secret)
		must(t, err)
		if got, err := io.ReadAll(z); err == nil || bytes.Equal(got, secret) {
			t.Errorf("a %T read %q (%v)", z, got, err)
		}
	}
}

// A stringWriter takes strings in another way than bytes.
type stringWriter struct{ bytes.Buffer }

func (w *stringWriter) WriteString(s string) (int, error) { return fmt.Fprintf(&w.Buffer, "<%s>", s) }

func TestGzipHeaderGoesToWriteString(t *testing.T) {
	var out [2]stringWriter
	for i, f := range []format{formats["gzip"].ours, formats["gzip"].standard} {
		w, _ := f.newWriter(&out[i], 1, nil)
		headerOf(w).Name = "name"
		must(t, w.Close())
	}
	if out[0].String() != out[1].String() {
		t.Errorf("got %q, want %q", out[0].String(), out[1].String())
	}
}

func TestEveryLevelAndDictionaryGivesTheSameBytes(t *testing.T) {
	eachFormat(t, func(t *testing.T, _ string, ours, standard format) {
		for level := -2; level <= 9; level++ {
			for _, dict := range [][]byte{nil, text[:5000]} {
				for _, data := range [][]byte{text[150<<10:][:70<<10], text[:3000], nil} { // the later ones reuse a compressor
					if !bytes.Equal(ours.compress(t, data, level, dict), standard.compress(t, data, level, dict)) {
						t.Errorf("level %d, %d bytes and a dictionary of %d", level, len(data), len(dict))
					}
				}
			}
		}
	})
}
