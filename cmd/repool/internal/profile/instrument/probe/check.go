package probe

import "sync/atomic"

// An idleTable remembers values from their Put to their Get. A nil one does nothing.
//
// It holds them, so that no address in it can become another value's. It lets go
// as the second collection begins, which is when a sync.Pool does.
type idleTable [4096]idleSet

type idleSet struct {
	spinLock
	n      int
	values [4]idleValue
}

type idleValue struct {
	contents
	scrambled scrambled
	checksum  uintptr
	epoch     uint32
	row       *row
	put       stack
}

var idleValues *idleTable

func (t *idleTable) setOf(c *contents) *idleSet { return &t[scatter(uintptr(c.at), len(t))] }

func (t *idleTable) admit(r *row, value any) {
	if t != nil {
		t.add(r, value)
	}
}

func (t *idleTable) add(r *row, value any) {
	v := idleValue{contents: contentsOf(value), row: r}
	c := &v.contents
	if c.at == nil {
		return
	}
	c.claimArrays()
	v.put.capture()
	r.noteTail(c, value, &v.put)
	r.supply.put(c, value, &v.put)
	r.fields.returned(c, &v.put)
	if !t.insert(&v) {
		r.declareIdle(c, &v.put)
	}
}

// insert reports whether the value was idle already.
func (t *idleTable) insert(v *idleValue) (twice bool) {
	set := t.setOf(&v.contents)
	set.lock()
	defer set.unlock()
	i := set.find(&v.contents)
	if i >= 0 {
		report(doublePut, v.row, &set.values[i].put, &v.put)
		set.remove(i)
	} else if set.n == len(set.values) {
		set.values[0].verify()
		set.remove(0)
	}
	v.scrambled = v.bytes()
	v.scrambled.toggle()
	v.checksum, v.epoch = v.sum(), epoch.Load()
	set.values[set.n] = *v
	set.n++
	return i >= 0
}

// release checks and forgets a value that is leaving its pool.
func (t *idleTable) release(value any) {
	if t == nil {
		return
	}
	c := contentsOf(value)
	if c.at == nil {
		return
	}
	acquire(c.handOver()) // also if the table has had to forget it
	set := t.setOf(&c)
	set.lock()
	defer set.unlock()
	if i := set.find(&c); i >= 0 {
		set.values[i].verify()
		set.remove(i)
	}
}

// lend notes a value as its user gets it.
func (t *idleTable) lend(r *row, value any, isNew bool) {
	if t != nil {
		c := contentsOf(value)
		if r.fields.got(&c, isNew); isNew {
			r.supply.made(&c, value)
		}
	}
}

// expire releases what pools are dropping. The world is stopped, so no set is locked.
func (t *idleTable) expire() {
	if t == nil {
		return
	}
	now := epoch.Load()
	for i := range t {
		set := &t[i]
		for j := set.n - 1; j >= 0; j-- {
			if now-set.values[j].epoch >= 2 {
				set.values[j].verify()
				set.remove(j)
			}
		}
	}
}

// verifyAll finds writes to values that no Get has come for.
func (t *idleTable) verifyAll() {
	if t == nil {
		return
	}
	for i := range t {
		set := &t[i]
		set.lock()
		for j := range set.n {
			set.values[j].verify()
		}
		set.unlock()
	}
}

func (s *idleSet) find(c *contents) int {
	for i := range s.n {
		if v := &s.values[i]; v.at == c.at && v.typ == c.typ {
			return i
		}
	}
	return -1
}

func (s *idleSet) remove(i int) {
	s.values[i].scrambled.toggle()
	s.n--
	s.values[i] = s.values[s.n]
	s.values[s.n] = idleValue{}
}

func (v *idleValue) verify() {
	if sum := v.sum(); sum != v.checksum {
		v.checksum = sum // one write, one report
		report(useAfterPut, v.row, &v.put, new(stack))
	}
}

const (
	doublePut   = "double-put"
	useAfterPut = "use-after-put"
)

// A fault is all the misuses of one kind with the same stacks.
type fault struct {
	kind       string
	row        *row
	put, again stack
	count      atomic.Int64
}

var faults struct {
	spinLock
	all [64]fault
	n   atomic.Int32
}

func allFaults() []fault { return faults.all[:faults.n.Load()] }

func report(kind string, r *row, put, again *stack) {
	faults.lock()
	defer faults.unlock()
	all := allFaults()
	for i := range all {
		if f := &all[i]; f.kind == kind && f.row == r && f.put == *put && f.again == *again {
			f.count.Add(1)
			return
		}
	}
	if len(all) < len(faults.all) {
		f := &faults.all[len(all)]
		f.kind, f.row, f.put, f.again = kind, r, *put, *again
		f.count.Store(1)
		faults.n.Add(1)
	}
}
