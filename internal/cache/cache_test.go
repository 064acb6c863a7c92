//go:build go1.26

package cache

import (
	"math/bits"
	"testing"
	"unsafe"

	"github.com/repool-go/repool/internal/clock"
	"github.com/repool-go/repool/internal/proc/proctest"
	"github.com/repool-go/repool/internal/stack"
)

type plainOwner struct{}

func (plainOwner) MustSeeEvicted() bool { return false }
func (plainOwner) Pool() clock.Pool     { return nil }

// newCaches returns the caches of the only processor, and of one that is absent.
func newCaches(t *testing.T, g *Group) (home, absent *Cache[*int]) {
	proctest.NeedNative(t)
	proctest.SetProcs(t, 1)
	g.Clock.Finder = plainOwner{}
	t.Cleanup(g.Clock.Sleep)
	stacks := new(stack.Table)
	stacks.Grow(2)
	return New[*int](g, plainOwner{}, stacks, 0), New[*int](g, plainOwner{}, stacks, 1)
}

// serve passes values through c, so many at once, until done or n have passed. It
// returns how many did.
func serve(c *Cache[*int], atOnce, n int, done func() bool) (passed int) {
	var one [1]*int
	for ; passed < n && !done(); passed += atOnce {
		for range atOnce {
			if _, ok := stack.Get[*int](c.stacks); !ok {
				c.Take(&Order[*int]{Values: one[:], Need: 1})
			}
		}
		for range atOnce {
			if !stack.Put(c.stacks, one[0]) {
				c.Keep(one[:], 0)
			}
		}
	}
	return passed
}

// hitsUntilDeep returns how many it takes for c to hide a batch of 8.
func hitsUntilDeep(c *Cache[*int], most int) int {
	return serve(c, 8, most, func() bool { return c.Hides() && c.stack.Held() == 8 })
}

func TestDeepStacksMustBeEarned(t *testing.T) {
	least := int(deepHits.Load())
	most := 3 * least
	c, _ := newCaches(t, new(Group))
	if hits := hitsUntilDeep(c, most); hits < least || hits >= most {
		t.Errorf("a tight loop needs %d hits", hits)
	}
	c, _ = newCaches(t, new(Group))
	c.group.CountHiddenMisses(100)
	if hits := hitsUntilDeep(c, most); hits < most {
		t.Errorf("after 100 misses for hidden values, it needs only %d hits", hits)
	}
	for range 40 {
		c.group.FadeHiddenMisses()
	}
	if hits := hitsUntilDeep(c, most); hits >= most {
		t.Error("the misses are never forgotten")
	}
}

func TestStealsCostBothSidesTheirPrivacy(t *testing.T) {
	thief, victim := newCaches(t, new(Group))
	victim.Keep(make([]*int, 400), 0)
	thief.score, victim.score = shallowHits+spareHits, shallowHits+spareHits
	thief.StealFrom(victim, &Order[*int]{Values: make([]*int, 200), Need: 200})
	if thief.earned() || victim.earned() {
		t.Errorf("scores of %d and %d", thief.score, victim.score)
	}
}

func TestCachesShareNoCacheLine(t *testing.T) {
	c, _ := newCaches(t, new(Group))
	c.Keep([]*int{new(int)}, 0)
	for name, block := range map[string][2]uintptr{
		"cache":  {uintptr(unsafe.Pointer(c)), unsafe.Sizeof(*c)},
		"header": {uintptr(unsafe.Pointer(c.Header)), unsafe.Sizeof(*c.Header)},
		"slots":  {uintptr(unsafe.Pointer(&c.slots[0])), uintptr(len(c.slots) * slotSize[*int]())},
	} {
		if bits.UintSize == 64 && (block[0]%stack.CacheLine != 0 || block[1]%stack.CacheLine != 0) {
			t.Errorf("%s: %d B at %#x", name, block[1], block[0])
		}
	}
}

func TestAMissWritesNoLineThatOtherMissesRead(t *testing.T) {
	var h header
	read, written := unsafe.Offsetof(h.stack), unsafe.Offsetof(h.Misses)
	if bits.UintSize == 64 && (unsafe.Offsetof(h.id) > read || read/stack.CacheLine >= written/stack.CacheLine) {
		t.Errorf("the stack is at %d, and the counts at %d", read, written)
	}
}

// A warm Get or Put may have to unload its stack, and must not allocate.
func TestShelfHasRoomForTheStack(t *testing.T) {
	c, _ := newCaches(t, new(Group))
	for range 3000 {
		if !stack.Put(c.stacks, new(int)) {
			c.Keep([]*int{new(int)}, 0)
		}
		c.Inspect(func(view View[*int]) {
			if room := cap(view.Shelf) - len(view.Shelf); view.Stack > room {
				t.Fatalf("the stack holds %d values, and the shelf has room for %d", view.Stack, room)
			}
		})
	}
}

// Otherwise every miss would take the lock.
func TestAClearedCacheLooksEmpty(t *testing.T) {
	c, _ := newCaches(t, new(Group))
	serve(c, 1, 2*shallowHits, func() bool { return false })
	if c.Clear(nil); c.MayHaveValues() || c.stack.Held() > 0 {
		t.Error("it seems to hold values")
	}
}
