package record

import (
	"bytes"
	"encoding/json"
	"os"
	"testing"
)

// FuzzDecode checks that the sum of a profile that is accepted is accepted too.
func FuzzDecode(f *testing.F) {
	data, err := os.ReadFile(fixture)
	if err != nil {
		f.Fatal(err)
	}
	f.Add(data)
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := Decode(bytes.NewReader(data))
		if err != nil {
			return
		}
		sum := New()
		sum.Add(p)
		sum.Add(p)
		saved, err := json.Marshal(sum)
		if err == nil {
			_, err = Decode(bytes.NewReader(saved))
		}
		if err != nil {
			t.Errorf("%v:\n%s", err, saved)
		}
	})
}
