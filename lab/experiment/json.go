package experiment

import (
	"encoding/json"
	"strings"
	"sync"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/lab/measure"
)

// JSON asks whether a pool helps where the work dwarfs the allocation.
func JSON(procs int) *measure.Experiment {
	d := document(`{"Name":"Ada","Age":36,"Remark":[0` + strings.Repeat(",0", len(person{}.Remark)-1) + `]}`)
	return &measure.Experiment{
		Benchmark: "JSON",
		Method:    "An operation unmarshals JSON into a struct of a name, an age and a [1024]byte. A pooled struct is zeroed before it is put back.",
		Groups: []*measure.Group{{
			Name:   "unmarshal",
			Title:  "Unmarshal into a 1 KiB struct",
			Trials: []*measure.Trial{{Procs: procs, Entrants: entrants(d.none, d.sync, d.repool)}},
		}},
	}
}

type person struct {
	Name   string
	Age    int32
	Remark [1024]byte
}

// A document is a person in JSON.
type document []byte

func (d document) unmarshal(m *measure.Meter, into *person) {
	if err := json.Unmarshal(d, into); err != nil {
		m.Fail(err)
	}
}

func (d document) none(m *measure.Meter) {
	m.Loop(1, func(n int) {
		for range n {
			d.unmarshal(m, new(person))
		}
	})
}

func (d document) sync(m *measure.Meter) {
	pool := &sync.Pool{New: func() any { return new(person) }}
	m.Loop(1, func(n int) {
		for range n {
			p := pool.Get().(*person)
			d.unmarshal(m, p)
			*p = person{}
			pool.Put(p)
		}
	})
}

func (d document) repool(m *measure.Meter) {
	pool := &repool.Pool[*person]{
		New:   func() *person { return new(person) },
		Reset: func(p *person) { *p = person{} },
	}
	defer pool.Clear()
	m.Loop(1, func(n int) {
		for range n {
			p := pool.Get()
			d.unmarshal(m, p)
			pool.Put(p)
		}
	})
}
