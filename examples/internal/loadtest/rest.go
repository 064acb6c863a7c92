package loadtest

import (
	"context"
	"sync"
	"time"

	"github.com/repool-go/repool/lab/measure"
)

// Rested is the memory of a service that was left alone after a load.
type Rested struct {
	PeakRSS int64
	RSS     int64 // 0 on a system other than Linux and Windows
}

// Rest loads a new service for a length of time, and then leaves it alone for rest.
// It holds turn during the load, so that several services can rest at once.
func (p Process[S]) Rest(ctx context.Context, impl measure.Impl, load Load, length, rest time.Duration, turn sync.Locker) (Rested, error) {
	turn.Lock()
	endTurn := sync.OnceFunc(turn.Unlock)
	defer endTurn()

	var r reading
	err := p.with(ctx, impl, func(c *child) error {
		// A pool makes so little garbage that a short load would not fill the heap.
		if err := ask(c, query{Cycles: 1}, &r); err != nil {
			return err
		}
		if _, err := load.Drive(ctx, c.addr, Batch{Count: load.RequestsIn(length), Rate: load.Rate}); err != nil {
			return err
		}
		endTurn()
		select {
		case <-time.After(rest):
			return ask(c, query{}, &r)
		case <-ctx.Done():
			return ctx.Err()
		}
	})
	return Rested{r.PeakRSS, r.RSS}, err
}
