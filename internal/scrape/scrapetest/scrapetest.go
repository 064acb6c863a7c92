//go:build go1.26

// Package scrapetest is the test that every exporter must pass.
package scrapetest

import (
	"crypto/rand"
	"maps"
	"runtime"
	"strconv"
	"testing"
	"time"

	"github.com/repool-go/repool"
)

// An Exporter is a monitoring system that has been given the pools.
type Exporter struct {
	// Read scrapes, and returns the values for one pool by their series' names.
	Read func(t *testing.T, pool string) map[string]int64

	// The names of the series.
	Gets, Steals, Misses, Made, Puts, Rejected, Dropped, Evicted string
	InUse, Idle, IdleBytes, MaxIdle, BudgetLimit, BudgetUsed     string
}

// Test checks e against real pools.
func (e Exporter) Test(t *testing.T) {
	t.Run("values", e.testValues)
	t.Run("collected namesake", e.testCollectedNamesake)
	t.Run("names that are not UTF-8", e.testInvalidNames)
}

// testValues gives each series a value of its own, so that none can pass for another.
func (e Exporter) testValues(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(1)) // no steals
	p := &repool.Pool[[]byte]{
		Name: rand.Text(), MaxIdle: 4, Budget: repool.NewBudget(1 << 20), IdleTimeout: -1,
		New:  func() []byte { return make([]byte, 100) },
		Keep: func(b []byte) bool { return len(b) > 0 },
		Size: func(b []byte) int { return cap(b) },
	}
	sharer := &repool.Slices[byte]{Budget: p.Budget, IdleTimeout: -1}
	sharer.Put(make([]byte, 4096))

	held := make([][]byte, 30)
	p.GetMany(held)
	p.TryGet()
	p.PutMany(held[:9]) // keeps 4, drops 5
	p.Get()
	p.Clear()
	p.Put(held[9][:0])
	p.PutMany(held[10:12])

	want := map[string]int64{
		e.Gets: 32, e.Steals: 0, e.Misses: 31, e.Made: 30, e.Puts: 12, e.Rejected: 1, e.Dropped: 5, e.Evicted: 3,
		e.InUse: 19, e.Idle: 2, e.IdleBytes: 200, e.MaxIdle: 4, e.BudgetLimit: 1 << 20, e.BudgetUsed: 4296,
	}
	if got := e.Read(t, p.Name); !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	runtime.KeepAlive(p)
	runtime.KeepAlive(sharer)
}

func (e Exporter) testCollectedNamesake(t *testing.T) {
	name := rand.Text()
	use := func() *repool.Slices[byte] {
		p := &repool.Slices[byte]{Name: name, IdleTimeout: -1}
		p.Put(p.Get(100))
		return p
	}
	stays, goes := use(), use()
	want := e.Read(t, name)
	runtime.KeepAlive(goes)
	if _, limited := want[e.MaxIdle]; limited || want[e.Gets] != 2 || want[e.Idle] != 2 {
		t.Fatalf("before the collection: %v", want)
	}
	want[e.Evicted], want[e.Idle], want[e.IdleBytes] = 1, 1, want[e.IdleBytes]/2

	got := e.Read(t, name)
	for end := time.Now().Add(10 * time.Second); got[e.Evicted] == 0 && time.Now().Before(end); got = e.Read(t, name) {
		runtime.GC()
	}
	if !maps.Equal(got, want) {
		t.Errorf("got  %v\nwant %v", got, want)
	}
	runtime.KeepAlive(stays)
}

func (e Exporter) testInvalidNames(t *testing.T) {
	stem := rand.Text()
	names := []string{stem + "\xff", stem + "\xfe", strconv.Quote(stem + "\xff")}
	for i, name := range names {
		(&repool.Pool[int]{Name: name}).GetMany(make([]int, i+1))
	}
	for i, name := range names {
		if got := e.Read(t, strconv.Quote(name)); got[e.Gets] != int64(i+1) {
			t.Errorf("%q: %v", name, got)
		}
	}
}

// WithEveryMetric uses a pool that has every limit, and returns its name. The pool
// lives until the test ends.
func WithEveryMetric(t *testing.T) string {
	pool := &repool.Pool[int]{Name: t.Name(), MaxIdle: 1, Budget: repool.NewBudget(1), Size: func(int) int { return 1 }}
	pool.Put(1)
	t.Cleanup(pool.Clear)
	return pool.Name
}
