package allocs

import (
	"bytes"
	"compress/gzip"
	"encoding/binary"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

func packed(t *testing.T, data []byte) []byte {
	var out bytes.Buffer
	z := gzip.NewWriter(&out)
	if _, err := z.Write(data); errors.Join(err, z.Close()) != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

// deep returns a profile of one sample, whose stack has one location many times over.
func deep(t *testing.T, locations, inlined int) []byte {
	f := &profile.Function{ID: 1, Name: "main.f"}
	location := &profile.Location{ID: 1, Line: slices.Repeat([]profile.Line{{Function: f}}, inlined)}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}},
		Function:   []*profile.Function{f}, Location: []*profile.Location{location},
		Sample: []*profile.Sample{{Value: []int64{1, 8}, Location: slices.Repeat([]*profile.Location{location}, locations)}},
	}
	var out bytes.Buffer
	if err := p.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func readBytes(t *testing.T, data []byte) (*profile.Profile, error) {
	name := filepath.Join(t.TempDir(), "profile")
	if err := os.WriteFile(name, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return Read(t.Context(), name)
}

func TestASmallFileCannotTakeMuchMemory(t *testing.T) {
	long := packed(t, make([]byte, maxBytes+1))
	for want, data := range map[string][]byte{
		"when it is unpacked": long,
		"not a pprof profile": packed(t, long),
		"records":             packed(t, bytes.Repeat([]byte{2<<3 | 2, 2, 3<<3 | 2, 0}, maxBytes/4)), // samples with a label
		"frames":              deep(t, 10_000, 10_000),
		"a name":              append(binary.AppendUvarint([]byte{6<<3 | 2}, maxString+1), make([]byte, maxString+1)...),
	} {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		_, err := readBytes(t, data)
		runtime.ReadMemStats(&after)
		if allocated := after.TotalAlloc - before.TotalAlloc; err == nil || !strings.Contains(err.Error(), want) || allocated > 8*maxBytes {
			t.Errorf("want %q, got %v after allocating %d B", want, err, allocated)
		}
	}
}

func TestSumMergesEqualStacks(t *testing.T) {
	p, err := readBytes(t, deep(t, 2, 2))
	if err != nil {
		t.Fatal(err)
	}
	other := Samples(p)
	other[0].Stack[3].Line++
	sum, err := Sum(slices.Concat(Samples(p), other, Samples(p)))
	if err != nil || len(sum) != 2 || sum[0].Bytes != 16 || sum[0].Objects != 2 || sum[1].Bytes != 8 {
		t.Errorf("%+v, %v", sum, err)
	}
}

func heap(t *testing.T, seconds int64, values ...[]int64) []byte {
	f := &profile.Function{ID: 1, Name: "main.f"}
	location := &profile.Location{ID: 1, Line: []profile.Line{{Function: f}}}
	p := &profile.Profile{
		SampleType: []*profile.ValueType{{Type: "alloc_objects"}, {Type: "alloc_space"}, {Type: "inuse_space"}},
		Function:   []*profile.Function{f}, Location: []*profile.Location{location}, DurationNanos: seconds * 1e9,
	}
	for _, value := range values {
		p.Sample = append(p.Sample, &profile.Sample{Value: value, Location: p.Location})
	}
	var out bytes.Buffer
	if err := p.Write(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestWhatCollectionsHaveNotSeen(t *testing.T) {
	for want, other := range map[int64][]int64{0: {1, 50, 50}, 80: {1, 50, 0}} {
		p, err := readBytes(t, heap(t, 0, []int64{1, 80, 80}, other))
		if err != nil || Samples(p)[0].Live != want {
			t.Errorf("beside %v, want %d bytes in use: %v", other, want, err)
		}
	}
	if _, err := readBytes(t, heap(t, 30)); err == nil || !strings.Contains(err.Error(), "none ran in those seconds") {
		t.Errorf("an empty delta gave %v", err)
	}
}
