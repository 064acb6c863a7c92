//go:build go1.26

package poolhttp

import (
	"bytes"
	"crypto/rand"
	"encoding/json"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"reflect"
	"runtime"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/repool-go/repool"
)

// The page is tested in a browser, by examples/compress.

func request(method, target string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	Handler().ServeHTTP(reply, httptest.NewRequest(method, target, nil))
	return reply
}

func decode[T any](t *testing.T, text []byte) (v T) {
	t.Helper()
	if err := json.Unmarshal(text, &v); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return v
}

func fetch(t *testing.T) snapshot {
	t.Helper()
	return decode[snapshot](t, request(http.MethodGet, "/?format=json").Body.Bytes())
}

func (s snapshot) find(t *testing.T, name string) pool {
	t.Helper()
	i := slices.IndexFunc(s.Pools, func(p pool) bool { return p.Name == name })
	if i < 0 {
		t.Fatalf("no pool %q in %v", name, s)
	}
	return s.Pools[i]
}

func TestRequests(t *testing.T) {
	for _, c := range []struct {
		method, target string
		status         int
		begins         string
	}{
		{http.MethodGet, "/", http.StatusOK, "<!doctype html>"},
		{http.MethodGet, "/any/prefix/", http.StatusOK, "<!doctype html>"},
		{http.MethodHead, "/pools", http.StatusOK, ""},
		{http.MethodGet, "/any/prefix?format=json", http.StatusOK, `{"version":1,`},
		{http.MethodGet, "/?format=xml", http.StatusBadRequest, "poolhttp:"},
		{http.MethodPost, "/", http.StatusMethodNotAllowed, "poolhttp:"},
	} {
		if r := request(c.method, c.target); r.Code != c.status || !strings.HasPrefix(r.Body.String(), c.begins) {
			t.Errorf("%s %s: %d %.40q", c.method, c.target, r.Code, r.Body)
		}
	}
}

func TestPolicyIsStrict(t *testing.T) {
	policy := request(http.MethodGet, "/").Header().Get("Content-Security-Policy")
	if !strings.HasPrefix(policy, "default-src 'none'") || strings.Contains(policy, "unsafe") {
		t.Error(policy)
	}
}

func TestKeysAreThoseOfTheFixture(t *testing.T) {
	fixture, err := os.ReadFile("testdata/v1.json")
	if err != nil {
		t.Fatal(err)
	}
	again := decode[snapshot](t, fixture).String()
	if !reflect.DeepEqual(decode[any](t, fixture), decode[any](t, []byte(again))) {
		t.Errorf("the fixture came back as %s", again)
	}
}

func TestCounts(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1))
	p := &repool.Pool[[]byte]{
		Name: rand.Text(), MaxIdle: 3, IdleTimeout: -1,
		New:  func() []byte { return make([]byte, 100) },
		Keep: func(b []byte) bool { return len(b) > 0 },
		Size: func(b []byte) int { return cap(b) },
	}
	held := make([][]byte, 20)
	p.GetMany(held)
	p.TryGet()
	p.PutMany(held[:8]) // keeps 3, drops 5
	p.Clear()
	p.Put(held[8][:0])
	p.PutMany(held[9:12])
	p.Get()

	want := pool{
		Name: p.Name, Gets: 22, Misses: 21, Made: 20, Puts: 12, Rejected: 1, Dropped: 5, Evicted: 3,
		InUse: 9, Idle: 2, IdleBytes: 200, IdlePerP: []int{2}, MaxIdle: 3,
	}
	if got := fetch(t).find(t, p.Name); !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
	runtime.KeepAlive(p)
}

func TestSharedBudgetIsListedOnce(t *testing.T) {
	shared := repool.NewBudget(1 << 20)
	var pools []*repool.Slices[byte]
	for _, b := range []*repool.Budget{shared, shared, repool.NewBudget(1 << 20)} {
		p := &repool.Slices[byte]{Name: rand.Text(), Budget: b, IdleTimeout: -1}
		p.Put(p.Get(4096))
		pools = append(pools, p)
	}
	s := fetch(t)
	index := func(i int) int { return *s.find(t, pools[i].Name).Budget }
	if index(0) != index(1) || s.Budgets[index(0)] != (budget{1 << 20, 8192}) || s.Budgets[index(2)] != (budget{1 << 20, 4096}) {
		t.Error(s)
	}
}

func TestHostileNameStaysText(t *testing.T) {
	p := &repool.Pool[int]{Name: "</script>\xff"}
	p.Get()
	fetch(t).find(t, strconv.Quote(p.Name))
	if text := request(http.MethodGet, "/?format=json").Body.Bytes(); bytes.Contains(text, []byte("<")) {
		t.Errorf("markup in %s", text)
	}
}

func TestRuntime(t *testing.T) {
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(math.MaxInt64))
	before := fetch(t).Runtime
	if before.MemoryLimit != nil {
		t.Errorf("a limit of %d", *before.MemoryLimit)
	}
	debug.SetMemoryLimit(1 << 30)
	ballast := make([]byte, 16<<20)
	runtime.GC()
	r := fetch(t).Runtime
	if r.MemoryLimit == nil || *r.MemoryLimit != 1<<30 ||
		r.HeapLive < uint64(len(ballast)) || r.Heap < uint64(len(ballast)) || r.Memory < r.Heap ||
		r.Collections <= before.Collections || r.CPU <= 0 || len(r.Pauses) == 0 ||
		int(r.Processors) != runtime.GOMAXPROCS(0) || r.Goroutines == 0 {
		t.Errorf("%+v", r)
	}
	runtime.KeepAlive(ballast)
}

func TestScrapeDoesNotStopTheWorld(t *testing.T) {
	p := &repool.Slices[byte]{Name: rand.Text(), Budget: repool.NewBudget(1 << 20), IdleTimeout: -1}
	for range 10_000 {
		p.Put(p.Get(100))
	}
	stops := func() (n uint64) {
		for _, count := range read("/sched/pauses/total/other:seconds").Float64Histogram().Counts {
			n += count
		}
		return n
	}
	before := stops()
	for range 100 {
		fetch(t).find(t, p.Name)
	}
	if n := stops() - before; n > 0 {
		t.Errorf("the world stopped %d times", n)
	}
}

func TestImportRegistersNothing(t *testing.T) {
	if testing.Short() {
		t.Skip("needs the go command")
	}
	out, err := exec.Command("go", "list", "-deps", ".").CombinedOutput()
	deps := strings.Fields(string(out))
	if err != nil || slices.Contains(deps, "expvar") || slices.Contains(deps, "net/http/pprof") {
		t.Errorf("%v: %s", err, deps)
	}
}
