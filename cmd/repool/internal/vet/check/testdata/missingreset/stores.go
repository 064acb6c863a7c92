package missingreset

import (
	"sync"

	"shapes/lend"
)

// Each of these is filled and read by a handler, out of sight of its Get and Put.

type withMap struct {
	name  string
	notes map[string]any
}

func (w *withMap) Note(key string, v any) {
	if w.notes == nil {
		w.notes = map[string]any{}
	}
	w.notes[key] = v
}

func (w *withMap) Noted(key string) any { return w.notes[key] }
func (w *withMap) Forget(key string)    { delete(w.notes, key) }

var withMaps = sync.Pool{New: func() any { return new(withMap) }}

func serveMap(handle func(*withMap)) {
	w := withMaps.Get().(*withMap) // want `missing-reset: field notes of this value is added to at stores.go:\d+ and never emptied`
	*w = withMap{name: "next", notes: w.notes}
	handle(w)
	withMaps.Put(w)
}

type table struct{ rows []string }

func (t *table) Add(row string) { t.rows = append(t.rows, row) }
func (t *table) First() string  { return t.rows[0] }
func (t *table) Clear()         { t.rows = t.rows[:0] }

type withTable struct{ Table *table }

var withTables lend.Of[*withTable]

func serveTable(handle func(*withTable)) {
	w := withTables.Get() // want `field Table.rows`
	handle(w)
	withTables.Put(w)
}

type withSyncMap struct{ values sync.Map }

func (w *withSyncMap) Set(key, v any)          { w.values.Store(key, v) }
func (w *withSyncMap) Get(key any) (any, bool) { return w.values.Load(key) }

var withSyncMaps = sync.Pool{New: func() any { return new(withSyncMap) }}

func serveSyncMap(handle func(*withSyncMap)) {
	w := withSyncMaps.Get().(*withSyncMap) // want `field values`
	handle(w)
	withSyncMaps.Put(w)
}

type withBag struct{ bag *lend.Bag }

func (w *withBag) Set(key string, v any) { w.bag.Set(key, v) }
func (w *withBag) Get(key string) any    { return w.bag.Get(key) }

var withBags = sync.Pool{New: func() any { return &withBag{new(lend.Bag)} }}

func serveBag(handle func(*withBag)) {
	w := withBags.Get().(*withBag) // want `field bag`
	handle(w)
	withBags.Put(w)
}

type tidy struct {
	cleared, deleted, remade, shared, squares map[int]int
	bag                                       lend.Bag
}

func (t *tidy) Set(n int) {
	t.cleared[n], t.deleted[n], t.remade[n], t.shared[n] = 1, 1, 1, 1
	t.bag.Set("n", n)
}

func (t *tidy) Get(n int) (int, any) {
	if _, ok := t.squares[n]; !ok {
		t.squares[n] = n * n
	}
	return t.cleared[n] + t.deleted[n] + t.remade[n] + t.shared[n], t.bag.Get("n")
}

var (
	everyones = map[int]int{}
	tidies    = sync.Pool{New: func() any { return &tidy{shared: everyones} }}
)

func (t *tidy) release() {
	clear(t.cleared)
	for key := range t.deleted {
		delete(t.deleted, key)
	}
	t.bag.Clear()
	tidies.Put(t)
}

func serveTidy(handle func(*tidy)) {
	t := tidies.Get().(*tidy)
	defer t.release()
	t.remade = map[int]int{}
	handle(t)
}

type Context interface {
	Set(key string, v any)
	Get(key string) any
}

type context struct{ store map[string]any }

func (c *context) Set(key string, v any) { c.store[key] = v }
func (c *context) Get(key string) any    { return c.store[key] }

var contexts = sync.Pool{New: func() any { return &context{map[string]any{}} }}

func serveInterface(handle func(Context)) {
	c := contexts.Get().(Context) // want `field store`
	handle(c)
	contexts.Put(c)
}
