//go:build go1.26

// Package scrape reads the named pools for a monitoring system.
//
// The contrib modules import it, and may be built with any later version of this
// module: add to it, but change nothing.
package scrape

import (
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/repool-go/repool"
)

// A Pool is the pools of one name, which is valid UTF-8 and no other Pool's.
type Pool struct {
	repool.Stats
	Room *Room // of its Budget, or nil; Pools that share one have the same pointer
}

// A Room is the state of a Budget, in bytes.
type Room struct{ Limit, Used int64 }

// Pools returns every named pool that has been used.
func Pools() []Pool {
	all := repool.All()
	pools := make([]Pool, len(all))
	rooms := make(map[*repool.Budget]*Room) // Used visits every member, so ask once
	for i, s := range all {
		if b := s.Budget; b != nil && rooms[b] == nil {
			used, limit := b.Used(), b.Limit()
			rooms[b] = &Room{Limit: limit, Used: min(used, limit)} // SetLimit may come between
		}
		s.Name = label(s.Name)
		pools[i] = Pool{s, rooms[s.Budget]}
	}
	return pools
}

// InUse returns how many more values the pool has handed out than it was given.
// A miss that made nothing handed nothing out.
func (p Pool) InUse() uint64 {
	out := p.Gets - p.Misses + p.Made
	return out - min(out, p.Puts)
}

// label quotes a name that is not UTF-8. It also quotes one that looks quoted,
// because two series with one label would fail a whole scrape.
func label(name string) string {
	if utf8.ValidString(name) && !strings.HasPrefix(name, `"`) {
		return name
	}
	return strconv.Quote(name)
}
