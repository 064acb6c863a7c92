package diagnosis

import (
	"io"
	"strings"
	"testing"
)

var versions = []struct {
	name   string
	export func(io.Writer, []Entry) error
}{
	{"before", ExportBefore},
	{"after", ExportAfter},
}

func TestExport(t *testing.T) {
	for _, v := range versions {
		var out strings.Builder
		for _, entries := range [][]Entry{{{1, "start"}, {20, "stop"}}, {{300, "again"}}} {
			if err := v.export(&out, entries); err != nil {
				t.Fatal(err)
			}
		}
		if want := "1\tstart\n20\tstop\n300\tagain\n"; out.String() != want {
			t.Errorf("%s: got %q, want %q", v.name, &out, want)
		}
	}
}

// BenchmarkExport exports about 60 KB.
func BenchmarkExport(b *testing.B) {
	entries := make([]Entry, 500)
	for i := range entries {
		entries[i] = Entry{1_700_000_000 + int64(i), strings.Repeat("disk full ", 2+i%19)}
	}
	for _, v := range versions {
		b.Run("impl="+v.name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				if err := v.export(io.Discard, entries); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
