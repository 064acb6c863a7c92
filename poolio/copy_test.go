//go:build go1.26

package poolio

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
)

func fileOf(t *testing.T, data []byte) *os.File {
	name := filepath.Join(t.TempDir(), "file")
	must(t, os.WriteFile(name, data, 0o600))
	file, err := os.OpenFile(name, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { _ = file.Close() })
	return file
}

func TestCopyWithFiles(t *testing.T) {
	wantAllBack(t)
	want := text[:100<<10]
	sources := map[string]func() io.Reader{
		"file":         func() io.Reader { return fileOf(t, want) },
		"limited file": func() io.Reader { return io.LimitReader(fileOf(t, text), int64(len(want))) },
		"reader":       func() io.Reader { return source(want, 5000, quietly, false) },
		"WriterTo":     func() io.Reader { return bytes.NewReader(want) },
	}
	for name, src := range sources {
		var written []byte
		var collected bytes.Buffer
		file := fileOf(t, nil)
		for _, dst := range []io.Writer{file, sink(&written, len(want), failing), &collected} {
			if n, err := Copy(dst, src()); err != nil || n != int64(len(want)) {
				t.Errorf("from a %s to a %T: %d, %v", name, dst, n, err)
			}
		}
		stored, _ := os.ReadFile(file.Name())
		if !bytes.Equal(stored, want) || !bytes.Equal(written, want) || !bytes.Equal(collected.Bytes(), want) {
			t.Errorf("from a %s: the wrong bytes", name)
		}
	}
}

func TestCopyReportsBadFilesAsIODoes(t *testing.T) {
	closed := fileOf(t, text[:10])
	must(t, closed.Close())
	for _, file := range []*os.File{closed, nil} {
		run := func(copy func(io.Writer, io.Reader) (int64, error)) string {
			return fmt.Sprint(copy(sink(new([]byte), 10, failing), file)) + fmt.Sprint(copy(file, source(text[:10], 10, quietly, false)))
		}
		if got, want := run(Copy), run(io.Copy); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestCopyPoolsTheBufferForAFile(t *testing.T) {
	file := fileOf(t, text[:100])
	discard := io.Writer(struct{ io.Writer }{io.Discard})
	empty := source(nil, 1, quietly, false)
	both := func() {
		_, _ = Copy(discard, file)
		_, _ = Copy(file, empty)
	}
	wantAllocations(t, "Copy", 2, both)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	for range 100 {
		both()
	}
	runtime.ReadMemStats(&after)
	if each := (after.TotalAlloc - before.TotalAlloc) / 100; each > 4<<10 {
		t.Errorf("two copies allocate %d B", each)
	}
}

// A recorder notes what its methods are given.
type recorder struct{ calls []string }

func (r *recorder) Read([]byte) (int, error)    { panic("WriteTo comes first") }
func (r *recorder) Write(p []byte) (int, error) { panic("ReadFrom comes first") }

func (r *recorder) ReadFrom(src io.Reader) (int64, error) {
	r.calls = append(r.calls, fmt.Sprintf("ReadFrom(%T)", src))
	return 0, nil
}

func (r *recorder) WriteTo(dst io.Writer) (int64, error) {
	r.calls = append(r.calls, fmt.Sprintf("WriteTo(%T)", dst))
	return 0, nil
}

func TestCopyPassesWhatIODoes(t *testing.T) {
	run := func(copy func(io.Writer, io.Reader) (int64, error)) []string {
		r, file := new(recorder), fileOf(t, text[:10])
		for _, src := range []io.Reader{file, io.LimitReader(file, 5), (*os.File)(nil), source(nil, 1, quietly, false), r} {
			_, _ = copy(r, src)
		}
		_, _ = copy(file, r)
		return r.calls
	}
	if got, want := run(Copy), run(io.Copy); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
