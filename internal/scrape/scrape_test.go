//go:build go1.26

package scrape

import (
	"testing"
	"unicode/utf8"

	"github.com/repool-go/repool"
)

func TestLabelsAreValidAndDistinct(t *testing.T) {
	seen := make(map[string]string)
	for _, name := range []string{"a\xff", "a\xfe", "a\ufffd", `a\xff`, `"a\xff"`, `"\"a\\xff\""`} {
		l := label(name)
		if other, taken := seen[l]; taken || !utf8.ValidString(l) {
			t.Errorf("%q is labelled %q (so is %q: %v)", name, l, other, taken)
		}
		seen[l] = name
	}
	if name := `größe "x" <b>`; label(name) != name {
		t.Errorf("%s became %s", name, label(name))
	}
}

func TestInUse(t *testing.T) {
	for name, c := range map[string]struct {
		new  func() *int
		use  func(*repool.Pool[*int])
		want uint64
	}{
		"made and held":       {func() *int { return new(int) }, func(p *repool.Pool[*int]) { p.Get(); p.Put(p.Get()) }, 1},
		"found and held":      {nil, func(p *repool.Pool[*int]) { p.Put(new(int)); p.Get() }, 0},
		"missed, with no New": {nil, func(p *repool.Pool[*int]) { p.Get() }, 0},
		"given from outside":  {nil, func(p *repool.Pool[*int]) { p.Put(new(int)) }, 0},
	} {
		p := &repool.Pool[*int]{New: c.new}
		c.use(p)
		if got := (Pool{Stats: p.Stats()}).InUse(); got != c.want {
			t.Errorf("%s: %d in use, want %d", name, got, c.want)
		}
	}
}
