//go:build go1.26

package cache

import (
	"github.com/repool-go/repool/internal/budget"
	"github.com/repool-go/repool/internal/proc"
	"github.com/repool-go/repool/internal/release"
	"github.com/repool-go/repool/internal/stack"
)

// revoke moves the stack's values to the shelf. If it is another processor's private
// stack, revoke only turns its Gets and Puts away. The values then follow with that processor's
// next Get or Put, or with a revoke after the Barrier.
func (c *Cache[T]) revoke() {
	if c.unloadHere() {
		return
	}
	switch c.stack.Mode() {
	case stack.Private:
		c.stack.Revoke()
		c.waited, c.hidden = 0, c.stack.Held()
	case stack.Revoked, stack.Abandoned:
		if c.stack.Barrier().Passed() {
			c.close()
			c.unloadShared()
		}
	}
}

// abandon lets go of the values on a revoked stack, if nobody needs to see them.
// That takes no Barrier, and so no stop of the world.
func (c *Cache[T]) abandon() {
	if c.stack.Mode() != stack.Revoked || c.owner.MustSeeEvicted() {
		return
	}
	before := c.balance
	before.apply(c.stack.Change())
	change, lost := c.stack.Abandon()
	c.apply(change)
	c.evicted += lost
	c.stolen = min(c.stolen, uint64(c.idle))
	c.slots = nil
	c.credit.SetReserved(budget.Amount{})
	c.repay()
	c.unloadShared()
	release.LetGo(before.idleBytes - c.idleBytes + int64(before.idle-c.idle)*c.group.Unit)
}

// Revoke takes the stack's privacy away, and it must earn that again. It reports
// whether it made a Barrier, which then needs a proc.Poll.
func (c *Cache[T]) Revoke() (began bool) {
	c.lock()
	defer c.unlock()
	wasPrivate := c.stack.Mode() == stack.Private
	c.revoke()
	c.score = 0
	return wasPrivate && c.stack.Mode() == stack.Revoked
}

// Awaited returns the Barrier that a revoked stack's values must wait for, if it has
// been revoked for the given number of periods. Otherwise it returns one that is passed.
func (c *Cache[T]) Awaited(periods int) (passed proc.Barrier) {
	c.lock()
	defer c.unlock()
	due := c.stack.Mode() == stack.Revoked && c.waited >= periods
	if !due || !c.owner.MustSeeEvicted() || c.unloadHere() {
		return passed
	}
	return c.stack.Barrier()
}

// EndPrivacy revokes a private stack. It abandons it if need is still not free in b.
func (c *Cache[T]) EndPrivacy(b *budget.Budget, need int64) {
	c.lock()
	defer c.unlock()
	if c.isPrivate() {
		c.revoke()
		if c.repay(); b.Free() < need {
			c.abandon()
		}
	}
}
