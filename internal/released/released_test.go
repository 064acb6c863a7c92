//go:build go1.26

package released

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

// A witness notes errors in place of failing.
type witness struct {
	testing.TB
	errors []string
}

func (w *witness) Errorf(format string, args ...any) {
	w.errors = append(w.errors, fmt.Sprintf(format, args...))
}

func TestCheck(t *testing.T) {
	for _, c := range []struct {
		record, names, complaint, after string
	}{
		{"", "b a", "", "a\r\nb\r\n"},
		{"", "a", `"b" is released`, "a\r\nb\r\n"},
		{"", "a b c", `"c" is not in`, "a\r\nb\r\n"},
		{"1", "c b a", "", "a\nb\nc\n"},
		{"1", "a c", `"b" is released`, "a\nb\nc\n"},
	} {
		t.Setenv("REPOOL_RECORD", c.record)
		file := filepath.Join(t.TempDir(), "names.txt")
		if err := os.WriteFile(file, []byte("a\r\nb\r\n"), 0o666); err != nil {
			t.Fatal(err)
		}
		w := &witness{TB: t}
		Check(w, file, strings.Fields(c.names))
		got := strings.Join(w.errors, "\n")
		if after, _ := os.ReadFile(file); !strings.HasPrefix(got, c.complaint) || (got == "") != (c.complaint == "") || string(after) != c.after {
			t.Errorf("%+v: complained %q, and left %q", c, got, after)
		}
	}
}

func TestJSONKeys(t *testing.T) {
	type inner struct {
		Line int `json:"line,omitempty"`
	}
	got := JSONKeys[struct {
		inner
		At       time.Time `json:"at"`
		Others   []*inner  `json:"others"`
		Untagged map[string]bool
		Skipped  string `json:"-"`
		_        string
	}]()
	if want := []string{".line number", ".at string", ".others[].line number", ".Untagged.* boolean"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
