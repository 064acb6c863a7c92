package flow

import (
	"go/token"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// A take is a call that got a value from a pool, itself or through others.
type take struct {
	pos  token.Pos
	pool string // its ID, or "" if it is unknown or hands out clean values
}

// poolCall carries out a method of a pool.
func (m *machine) poolCall(c call, family pools.Family, verb pools.Verb, next func(*node)) {
	pool := m.inv.Of(c.operands[0])
	id := ""
	if pool != nil && family != pools.Buffers && verb != pools.Make {
		id = pool.ID
	}
	result := new(node)
	switch verb {
	case pools.Get, pools.Make:
		result = m.takeFrom(id)
		result.empty = family == pools.Slices && c.args[1] == m.zero
	case pools.TryGet:
		result = m.tuple([]*node{m.takeFrom(id), new(node)})
	case pools.GetMany:
		m.clobber(c.args[1])
		m.edit(c.args[1].backing()).refill = m.takeFrom(id).take
	case pools.Put:
		if !sharesMemory(pools.Unboxed(c.operands[1]).Type()) {
			break
		}
		m.resetAndRelease(c, pool, family, c.args[1], func() { next(result) })
		return
	case pools.PutMany:
		for _, v := range m.elements(c.args[1]) {
			m.release(v.content, destination{Pool: id, Resets: true}, nil)
			m.store(v, m.zero)
		}
	}
	next(result)
}

// elements returns those elements of a slice whose content is known.
func (m *machine) elements(slice *node) []*node {
	return slices.DeleteFunc(slices.Collect(m.inside(slice)), func(v *node) bool {
		return v.step != element || v.content == nil || !v.partOf(slice.start())
	})
}

// sharesMemory reports whether a copy of a t can refer to the same memory.
func sharesMemory(t types.Type) bool {
	return !pools.IsScalar(t) && !source.IsKind[*types.Array](t)
}

func (m *machine) takeFrom(pool string) *node {
	m.pooling, m.lastTake = true, m.pos
	m.takes++
	return &node{origin: taken, take: &take{m.pos, pool}}
}

// resetAndRelease is Put, with the pool's Reset hook if it has one.
func (m *machine) resetAndRelease(c call, pool *pools.Pool, family pools.Family, value *node, next func()) {
	to := destination{Boxes: family == pools.Sync}
	if pool != nil {
		to.Pool = pool.ID
	}
	var owner types.Object = c.callee
	if pool != nil && pool.Var != nil {
		owner = pool.Var
	}
	switch family {
	case pools.Slices:
		to.Dirties = true
	case pools.Typed, pools.Local:
		to.Resets = pool == nil || pool.Unseen || pool.Has("Reset")
		if pool == nil || value.released() != nil {
			break
		}
		if hook := pool.Hook("Reset"); hook != nil && len(hook.FreeVars) == 0 && m.summarize(hook) != nil {
			to.Resets = false
			c.callee, c.args, c.operands = nil, nil, nil
			m.apply(m.summarize(hook), c, []*node{value}, func(*node) {
				m.release(value, to, owner)
				next()
			})
			return
		}
	}
	m.release(value, to, owner)
	next()
}
