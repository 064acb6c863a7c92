package record

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/pprof/profile"
)

const fixture = "testdata/v1.json"

func mustRead(t *testing.T, files ...string) *Profile {
	t.Helper()
	p, err := Read(files...)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestEveryKeyOfVersion1IsStillRead(t *testing.T) {
	data, err := os.ReadFile(fixture)
	if err != nil {
		t.Fatal(err)
	}
	var strict Profile
	d := json.NewDecoder(bytes.NewReader(data))
	d.DisallowUnknownFields()
	if err := d.Decode(&strict); err != nil {
		t.Fatal(err)
	}
	resaved := "\ufeff" + strings.ReplaceAll(strings.Replace(string(data), "{", `{"later": 1,`, 1), "\n", "\r\n")
	if p, err := Decode(strings.NewReader(resaved)); err != nil || !reflect.DeepEqual(p, &strict) {
		t.Errorf("with a BOM, CRLF and a new key: %v, %+v", err, p)
	}
}

func TestCountsAddUpAndPeaksDoNot(t *testing.T) {
	p := mustRead(t, fixture, "testdata")
	got := *p.Pools[0]
	want := Pool{
		Name: "main.bufPool", Kind: SyncPool, Type: "*bytes.Buffer", Site: Frame{"main.render", "example.com/app/main.go", 21},
		Pools: 2, Gets: 2000, Puts: 1998, Misses: 24, Lost: 14, PeakInUse: 4, PeakIdle: 5, NewBytes: 40,
		Sizes: Histogram{{1088, 1200}, {4352, 800}}, MissStacks: []MissStack{{20, got.MissStacks[0].Stack}},
	}
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	if p.Processes != 2 || len(p.Go) != 1 || p.Usage.Collections != 6 || len(p.Faults) != 1 || p.Faults[0].Count != 4 {
		t.Errorf("%+v", p)
	}
	if p.Comparison != nil || mustRead(t, fixture).Comparison == nil {
		t.Error("a comparison belongs to one file alone")
	}
}

func TestOnePlaceHasARowForEachType(t *testing.T) {
	p := New()
	for _, typ := range []string{"", "*a", "*b", "*a"} {
		p.Add(&Profile{Pools: []*Pool{{Name: "f (f.go:1)", Type: typ, Gets: 1}, {Name: "main.v", Type: typ, Gets: 1}}})
	}
	if len(p.Pools) != 3 || p.Pools[0].Gets != 3 || p.Pools[1].Gets != 4 || !p.Pools[1].Mixed || p.Pools[2].Type != "*b" {
		t.Errorf("%d rows: %+v, %+v", len(p.Pools), p.Pools[0], p.Pools[1])
	}
}

func TestStacksAreBounded(t *testing.T) {
	big := &Pool{Name: "big"}
	for i := range int64(2 * maxMissStacks) {
		big.MissStacks = append(big.MissStacks, MissStack{i, Stack{{Line: i}}})
	}
	p := mustRead(t, fixture)
	p.Add(&Profile{Pools: []*Pool{big}})
	if kept := p.Pools[2].MissStacks; len(kept) >= maxMissStacks || kept[0].Misses != 2*maxMissStacks-1 || len(p.Pools[0].MissStacks) != 1 {
		t.Errorf("%d stacks kept, the first with %d misses", len(kept), kept[0].Misses)
	}
}

type spaces struct{}

func (spaces) Read(b []byte) (int, error) { return copy(b, bytes.Repeat([]byte(" "), len(b))), nil }

func TestBadFilesNameTheCause(t *testing.T) {
	pool := func(s string) string { return `{"version":1,"pools":[` + s + `]}` }
	for _, c := range [][2]string{
		{"", "empty"},
		{"{\n\"version\": 1,", "line 2"},
		{"[]", "not a profile"},
		{`{"pools":[]}`, `no "version"`},
		{`{"version":1}`, `no "pools"`},
		{`{"version":2,"pools":"changed"}`, "version 2 is newer"},
		{pool(``) + pool(``), "damaged"},
		{pool(`null`), "pool 1 has no name"},
		{pool(`{"name":"p","gets":"9"}`), `gets" cannot be a JSON string`},
		{pool(`{"name":"p","puts":-1}`), "-1"},
		{pool(`{"name":"p","gets":1,"misses":2}`), "2 misses of only 1"},
		{pool(strings.Repeat(`{},`, maxPools) + `{}`), "more than 16384 pools"},
		{pool(`{"name":"p","sizes":[` + strings.Repeat(`{},`, maxValues) + `{}]}`), "values that a profile may have"},
		{`{"version":1,"pools":[],"faults":[{"kind":"odd"}]}`, "fault 1"},
		{`{"version":1,"pools":[],"comparison":{}}`, "rounds"},
	} {
		if _, err := Decode(strings.NewReader(c[0])); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%.50s: got %v, want %q", c[0], err, c[1])
		}
	}
	if _, err := Decode(io.Reader(spaces{})); err == nil || !strings.Contains(err.Error(), "64 MiB") {
		t.Errorf("an endless file: %v", err)
	}
}

func TestHistogram(t *testing.T) {
	h := Histogram{{10, 5}, {20, 4}, {1000, 1}}
	got := []int64{h.Quantile(0), h.Quantile(0.5), h.Quantile(0.51), h.Quantile(1), int64(h.Mean()), int64(Histogram{}.Mean())}
	if want := []int64{10, 10, 20, 1000, 113, 0}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestCountDoesNotOverflow(t *testing.T) {
	if got := slices.Repeat(Histogram{{1, MaxCount}}, maxBuckets).Count(); got != MaxCount {
		t.Errorf("got %d", got)
	}
}

func TestOwns(t *testing.T) {
	p := &Profile{Modules: []string{"example.com/app.v2"}}
	for name, want := range map[string]bool{
		"main.p": true, "example.com/app%2ev2.p": true, "example.com/app.v2/sub.f (f.go:1)": true,
		"example.com/app.v22.p": false, "maintain.p": false, "fmt.ppFree": false,
	} {
		if p.Owns(&Pool{Name: name, Kind: SyncPool, Site: Frame{Function: "main.main"}}) != want {
			t.Errorf("%s: want %v", name, want)
		}
	}
}

func TestPprofHasEveryMiss(t *testing.T) {
	var file bytes.Buffer
	if err := mustRead(t, fixture).WriteMisses(&file); err != nil {
		t.Fatal(err)
	}
	p, err := profile.Parse(&file)
	if err != nil {
		t.Fatal(err)
	}
	byCaller := map[string]int64{}
	for _, s := range p.Sample {
		byCaller[s.Location[1].Line[0].Function.Name] += s.Value[0]
	}
	if want := map[string]int64{"main.render": 10, "(no stack)": 41}; !reflect.DeepEqual(byCaller, want) {
		t.Errorf("got %v, want %v", byCaller, want)
	}
}
