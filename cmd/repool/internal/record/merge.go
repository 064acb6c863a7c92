package record

import (
	"cmp"
	"hash/maphash"
	"slices"
)

// A sum keeps only this many stacks: those with the most misses.
const maxMissStacks = 4096

// New returns a profile of no processes.
func New() *Profile {
	return &Profile{Version: Version, Go: []string{}, Modules: []string{}, Pools: []*Pool{}, Faults: []*Fault{}}
}

// Add adds other to p. Counts add up, and of peaks the higher stays. Comparisons
// do not add up: a sum has one only if it is of one profile.
func (p *Profile) Add(other *Profile) {
	if p.Comparison = nil; p.Processes == 0 {
		p.Comparison = other.Comparison
	}
	add(&p.Processes, max(other.Processes, 1))
	p.Go, p.Modules = union(p.Go, other.Go), union(p.Modules, other.Modules)
	if u := other.Usage; u != nil {
		p.Usage = cmp.Or(p.Usage, new(Usage))
		add(&p.Usage.Nanoseconds, u.Nanoseconds)
		add(&p.Usage.Bytes, u.Bytes)
		add(&p.Usage.Allocations, u.Allocations)
		add(&p.Usage.Collections, u.Collections)
	}
	for _, pool := range other.Pools {
		p.rowFor(pool).add(pool)
	}
	for _, f := range other.Faults {
		p.AddFault(f)
	}
	for _, n := range other.Notes {
		p.addNote(n)
	}
	p.HeldBack = p.HeldBack || other.HeldBack
	p.trimStacks()
}

func (p *Profile) rowFor(pool *Pool) *Pool {
	i := slices.IndexFunc(p.Pools, pool.sameRow)
	if i < 0 {
		i = len(p.Pools)
		p.Pools = append(p.Pools, &Pool{Name: pool.Name, Kind: pool.Kind, Site: pool.Site, MissStacks: []MissStack{}})
	}
	return p.Pools[i]
}

func (p *Pool) sameRow(other *Pool) bool {
	if p.Name != other.Name || p.Kind != other.Kind {
		return false
	}
	// A generic wrapper is the place of first use for pools of many types.
	return !p.NamedByPlace() || p.Type == other.Type || p.Type == "" || other.Type == ""
}

func (p *Pool) add(other *Pool) {
	p.Type = cmp.Or(p.Type, other.Type)
	p.Mixed = p.Mixed || other.Mixed || other.Type != "" && other.Type != p.Type
	add(&p.Pools, other.Pools)
	add(&p.Gets, other.Gets)
	add(&p.Puts, other.Puts)
	add(&p.Misses, other.Misses)
	add(&p.Lost, other.Lost)
	add(&p.BoxedPuts, other.BoxedPuts)
	add(&p.OversizedPuts, other.OversizedPuts)
	p.PeakInUse = max(p.PeakInUse, other.PeakInUse)
	p.PeakIdle = max(p.PeakIdle, other.PeakIdle)
	p.NewBytes = max(p.NewBytes, other.NewBytes)
	p.Sizes = p.Sizes.plus(other.Sizes)
	add(&p.Uses.Count, other.Uses.Count)
	add(&p.Uses.Bytes, other.Uses.Bytes)
	add(&p.Uses.UncertainBytes, other.Uses.UncertainBytes)
	if other.KeptAlive.Bytes > p.KeptAlive.Bytes {
		p.KeptAlive = other.KeptAlive
	}

	stacks := slices.Concat(p.MissStacks, other.MissStacks)
	p.MissStacks = p.MissStacks[:0]
	index := map[uint64]int{}
	for _, s := range stacks {
		key := s.Stack.hash()
		if i, ok := index[key]; ok {
			add(&p.MissStacks[i].Misses, s.Misses)
		} else {
			index[key] = len(p.MissStacks)
			p.MissStacks = append(p.MissStacks, s)
		}
	}
	slices.SortStableFunc(p.MissStacks, func(a, b MissStack) int { return cmp.Compare(b.Misses, a.Misses) })
}

var seed = maphash.MakeSeed()

func (s Stack) hash() uint64 {
	var h maphash.Hash
	h.SetSeed(seed)
	for _, f := range s {
		maphash.WriteComparable(&h, f)
	}
	return h.Sum64()
}

// AddFault adds a fault, or its count if it is known. One that says where the value was
// written replaces the checksum's report of the same Put.
func (p *Profile) AddFault(f *Fault) {
	for _, known := range p.Faults {
		if known.Kind != f.Kind || known.Pool != f.Pool {
			continue
		}
		if known.Access == nil && f.Access != nil && !f.Read && known.Put.samePlaces(f.Put) {
			known.Access = f.Access
			return
		}
		if slices.Equal(known.Put, f.Put) && slices.Equal(known.SecondPut, f.SecondPut) && known.Access.sameCall(f.Access) {
			add(&known.Count, f.Count)
			return
		}
	}
	if len(p.Faults) < maxFaults {
		p.Faults = append(p.Faults, new(*f))
	}
}

// samePlaces reports whether two stacks begin alike. The detector and the runtime name
// functions differently, and do not end a stack at the same frame.
func (s Stack) samePlaces(other Stack) bool {
	n := min(len(s), len(other), 2)
	return slices.EqualFunc(s[:n], other[:n], func(a, b Frame) bool { return a.Place() == b.Place() })
}

// sameCall reports whether two stacks differ at most in their innermost line. One late
// call of a method touches many fields.
func (s Stack) sameCall(other Stack) bool {
	if len(s) == 0 || len(other) == 0 {
		return len(s) == len(other)
	}
	return s[0].Function == other[0].Function && slices.Equal(s[1:], other[1:])
}

func (p *Profile) addNote(n *Note) {
	for _, known := range p.Notes {
		if known.Kind == n.Kind && known.Pool == n.Pool && known.Field == n.Field {
			add(&known.Count, n.Count)
			known.Certain = known.Certain || n.Certain
			return
		}
	}
	if len(p.Notes) < maxFaults {
		p.Notes = append(p.Notes, new(*n))
	}
}

// trimStacks shortens the longest lists first, so that every pool keeps its share.
func (p *Profile) trimStacks() {
	for keep := maxMissStacks; ; keep = keep * 3 / 4 {
		total := 0
		for _, pool := range p.Pools {
			pool.MissStacks = pool.MissStacks[:min(len(pool.MissStacks), keep)]
			total += len(pool.MissStacks)
		}
		if total <= maxMissStacks {
			return
		}
	}
}

func add(to *int64, n int64) { *to = min(*to+n, MaxCount) }

func union(a, b []string) []string {
	a = append(a, b...)
	slices.Sort(a)
	return slices.Compact(a)
}
