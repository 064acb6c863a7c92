package gate

import (
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/repool-go/repool/cmd/repool/internal/suggest/probe"
)

const mib, period = 1 << 20, 16 << 10

func benchmarks(bytesPerOp ...int64) *Record {
	r := &Record{Measured: 1}
	for i, bytes := range bytesPerOp {
		r.Benchmarks = append(r.Benchmarks, probe.Benchmark{Package: "p", Name: string(rune('A' + i)), Counts: []int{1, 100, 100_000}, Bytes: bytes * 100_000})
	}
	return r
}

func TestCompare(t *testing.T) {
	for name, c := range map[string]struct {
		before, after *Record
		fails         bool
	}{
		"within the tolerance":           {benchmarks(100), benchmarks(109), false},
		"a fifth":                        {benchmarks(100), benchmarks(120), true},
		"a small one beside a large one": {benchmarks(1e6, 10), benchmarks(1e5, 12), true},
		"from nothing":                   {benchmarks(0), benchmarks(8), true},
		"a new benchmark":                {benchmarks(100), benchmarks(100, 5000), false},
		"a run":                          {&Record{Measured: 10 * mib}, &Record{Measured: 12 * mib}, true},
		"a tiny run":                     {&Record{Measured: 200_000}, &Record{Measured: 260_000}, false},
		"a run, and the first release":   {&Record{Bytes: 100 * mib}, &Record{Bytes: 120 * mib, Measured: 1}, true},
		"too few samples":                {&Record{Bytes: mib}, &Record{Bytes: 1.25 * mib, Measured: 5 * mib}, false},
	} {
		if v, err := Compare(c.before, c.after, 0.1, period); err != nil || v.Fails() != c.fails {
			t.Errorf("%s: %+v, %v", name, v, err)
		}
	}
	if _, err := Compare(&Record{Bytes: 1}, benchmarks(1), 0.1, period); !errors.Is(err, ErrNoBenchmarks) {
		t.Errorf("a baseline without benchmarks: %v", err)
	}
	if _, err := Compare(benchmarks(1), &Record{Measured: 1}, 0.1, period); err == nil {
		t.Error("the gate passes although no benchmark ran")
	}
}

func TestSitesAreMatchedAlthoughTheyMove(t *testing.T) {
	before := &Record{Bytes: 1000 * mib, Sites: []Site{
		{"p.moved", "a.go", 10, "make(x)", 100 * mib},
		{"p.oldName", "a.go", 20, "make(y)", 100 * mib},
		{"p.edited", "a.go", 30, "make(z, 10)", 100 * mib},
		{"p.twice", "a.go", 40, "grow()", 100 * mib},
		{"p.twice", "a.go", 41, "grow()", 10 * mib},
	}, Small: []Site{{"p.small", "a.go", 50, "new(s)", mib}}}
	after := &Record{Sites: []Site{
		{"p.moved", "b.go", 500, "make(x)", 101 * mib},
		{"p.newName", "a.go", 25, "make(y)", 99 * mib},
		{"p.edited", "a.go", 35, "make(z, 20)", 200 * mib},
		{"p.twice", "a.go", 41, "grow()", 100 * mib},
		{"p.twice", "a.go", 42, "grow()", 10 * mib},
		{"p.moved", "b.go", 501, "make(w)", 30 * mib},
	}, Small: []Site{{"p.small", "a.go", 55, "new(s)", 3 * mib}, {"p.unlisted", "a.go", 60, "new(t)", mib}}}
	want := []Growth{{2, 100 * mib, 200 * mib}, {5, 0, 30 * mib}, {6, mib, 3 * mib}}
	if got := Grown(before, after, period); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRead(t *testing.T) {
	const released = "../present/testdata/v1.json"
	text, _ := os.ReadFile(released)
	clean := strings.Replace(string(text), `"five"`, `""`, 1)
	read := func(text string) (*Record, error) {
		name := filepath.Join(t.TempDir(), "allocs.json")
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		return Read(name, 1)
	}
	want := &Record{Bytes: 1000, Sites: []Site{{"example.com/app.pack", "pack.go", 12, "", 700}, {"main.main", "main.go", 9, "", 200}}}
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(clean, "\n", "\r\n"))
	for _, saved := range []string{clean, "\uFEFF" + clean, wide} {
		if got, err := read(saved); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%.20q: %+v, %v", saved, got, err)
		}
	}
	for saved, cause := range map[string]string{
		string(text):                  "a run that failed (five)",
		"":                            "the file is empty",
		clean[:100]:                   "not a report",
		`{"version": 1, "pools": []}`: "not a report",
		`{"version": 2, "sites": []}`: "it has version 2",
		strings.Repeat(" ", maxBytes): "too large",
		`{"version": 1, "removable_bytes": 0, "benchmarks": [{"counts": [0]}]}`: "has no count",
	} {
		if _, err := read(saved); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.40q: %v", saved, err)
		}
	}
}
