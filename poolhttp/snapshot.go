//go:build go1.26

package poolhttp

import (
	"encoding/json"
	"time"

	"github.com/repool-go/repool/internal/scrape"
)

// version rises if a key goes or changes its meaning, and not for a new key.
const version = 1

var started = time.Now()

// A snapshot is the JSON. docs/monitoring.md says what each key means.
type snapshot struct {
	Version int          `json:"version"`
	Started time.Time    `json:"started"`
	Uptime  float64      `json:"uptime_seconds"`
	Runtime runtimeState `json:"runtime"`
	Budgets []budget     `json:"budgets"`
	Pools   []pool       `json:"pools"`
}

type budget struct {
	Limit int64 `json:"limit_bytes"`
	Used  int64 `json:"used_bytes"`
}

type pool struct {
	Name      string `json:"name"`
	Gets      uint64 `json:"gets"`
	Steals    uint64 `json:"steals"`
	Misses    uint64 `json:"misses"`
	Made      uint64 `json:"made"`
	Puts      uint64 `json:"puts"`
	Rejected  uint64 `json:"rejected"`
	Dropped   uint64 `json:"dropped"`
	Evicted   uint64 `json:"evicted"`
	InUse     uint64 `json:"in_use"`
	Idle      int    `json:"idle"`
	IdleBytes int64  `json:"idle_bytes"`
	IdlePerP  []int  `json:"idle_per_processor"`
	MaxIdle   int    `json:"max_idle"`
	Budget    *int   `json:"budget"` // an index into Budgets
}

func takeSnapshot() snapshot {
	s := snapshot{
		Version: version,
		Started: started.UTC(),
		Uptime:  time.Since(started).Seconds(),
		Runtime: readRuntime(),
		Budgets: []budget{},
		Pools:   []pool{},
	}
	indexes := make(map[*scrape.Room]*int)
	for _, p := range scrape.Pools() {
		if p.Room != nil && indexes[p.Room] == nil {
			indexes[p.Room] = new(len(s.Budgets))
			s.Budgets = append(s.Budgets, budget{Limit: p.Room.Limit, Used: p.Room.Used})
		}
		s.Pools = append(s.Pools, pool{
			Name:      p.Name,
			Gets:      p.Gets,
			Steals:    p.Steals,
			Misses:    p.Misses,
			Made:      p.Made,
			Puts:      p.Puts,
			Rejected:  p.Rejected,
			Dropped:   p.Dropped,
			Evicted:   p.Evicted,
			InUse:     p.InUse(),
			Idle:      p.Idle,
			IdleBytes: p.IdleBytes,
			IdlePerP:  p.IdlePerP,
			MaxIdle:   p.MaxIdle,
			Budget:    indexes[p.Room],
		})
	}
	return s
}

func (s snapshot) String() string {
	text, _ := json.Marshal(s) // only an infinity could fail, and readRuntime gives none
	return string(text)
}
