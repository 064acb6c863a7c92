package loadtest

import (
	"context"
	"slices"
	"time"

	"github.com/repool-go/repool/lab/measure"
)

// Method is what every example's own account of its method leaves out.
const Method = "Each sample is of a new process. The load and the checks of every answer are in another, and are not counted. " +
	"Latency runs from when a request was due, so it includes the lateness of the sender's timer. " +
	"Long-run RSS is the peak once garbage has filled the heap to the collector's goal, as in time it would."

// WarmUps is how many requests come before a service's idle RSS is read. They
// have the lowest numbers.
const WarmUps = 4

// Entrants returns the service as an entrant with each of impls, or with all
// three if none is given.
func (p Process[S]) Entrants(load Load, impls ...measure.Impl) []*measure.Entrant {
	if impls == nil {
		impls = []measure.Impl{measure.None, measure.Sync, measure.Repool}
	}
	var entrants []*measure.Entrant
	for _, impl := range impls {
		entrants = append(entrants, &measure.Entrant{Impl: impl, Run: func(m *measure.Meter) {
			if err := p.with(m.Context(), impl, func(c *child) error { return sample(m, c, load) }); err != nil {
				m.Fail(err)
			}
		}})
	}
	return entrants
}

// Exercise sends the service a number of requests, and measures nothing.
func (p Process[S]) Exercise(ctx context.Context, impl measure.Impl, load Load, requests int) error {
	return p.with(ctx, impl, func(c *child) error {
		_, err := load.Drive(ctx, c.addr, Batch{Count: requests, Rate: load.Rate})
		return err
	})
}

func sample(m *measure.Meter, c *child, load Load) error {
	warmUp := Batch{Count: WarmUps, Rate: 500}
	leadIn := warmUp.next(load.RequestsIn(m.Script()/4+load.Hold), load.Rate) // opens connections, and fills the pool
	timed := leadIn.next(load.RequestsIn(m.Script()), load.Rate)

	var idle, before, after, full reading
	if _, err := c.run(m.Context(), load, warmUp, &idle); err != nil {
		return err
	}
	// The page faults of a new heap would be charged to whoever allocates most.
	if err := ask(c, query{Cycles: 1}, &full); err != nil {
		return err
	}
	if _, err := c.run(m.Context(), load, leadIn, &before); err != nil {
		return err
	}
	trips, err := c.run(m.Context(), load, timed, &after)
	if err != nil {
		return err
	}
	// A short sample flatters a pool, whose little garbage is slow to fill the
	// heap. One cycle sets the goal by what the pool holds, and the next meets it.
	if err := ask(c, query{Cycles: 2}, &full); err != nil {
		return err
	}

	latencies := make([]time.Duration, len(trips))
	for i, t := range trips {
		latencies[i] = t.Done.Sub(t.Due)
	}
	took := timeTaken(trips, slices.Min(latencies))
	m.Charge(len(trips), took, before.Usage, after.Usage)
	m.ReportLatencies(latencies)
	m.Report(measure.Throughput, float64(len(trips))/took.Seconds())
	m.Report(measure.CPU, float64(after.CPU-before.CPU)/float64(len(trips)))
	m.Report(measure.AllocRate, float64(after.Bytes-before.Bytes)/took.Seconds())
	m.Report(measure.PeakRSS, float64(after.PeakRSS))
	m.Report(measure.IdleRSS, float64(idle.PeakRSS))
	m.Report(measure.LongRunRSS, float64(full.PeakRSS))
	m.Report(measure.Reuse, 100*(1-float64(after.Misses-before.Misses)/float64(max(after.Gets-before.Gets, 1))))
	return nil
}

// run sends a batch, and then takes a reading.
func (c *child) run(ctx context.Context, load Load, b Batch, r *reading) ([]Trip, error) {
	trips, err := load.Drive(ctx, c.addr, b)
	if err != nil {
		return nil, err
	}
	return trips, ask(c, query{}, r)
}

// timeTaken is as long as the trips took to send, plus as much as the service
// fell behind. It leaves out the latency that even the fastest trip had, which
// would make a slow backend look like lost throughput.
func timeTaken(trips []Trip, fastest time.Duration) time.Duration {
	last := slices.MaxFunc(trips, func(a, b Trip) int { return a.Done.Compare(b.Done) })
	interval := trips[1].Due.Sub(trips[0].Due)
	return last.Done.Sub(trips[0].Due) + interval - fastest
}
