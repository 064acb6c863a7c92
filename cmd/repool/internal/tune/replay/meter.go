package replay

import "github.com/repool-go/repool/cmd/repool/internal/tune/workload"

// A meter adds up what requests cost, each by its weight.
type meter struct {
	requests, gets, hits, reuses float64
	regrowths, allocated, held   float64
	reusedBytes                  float64
	peak, peakIdle               int64
}

func (m *meter) count(r workload.Request, hit bool, before, after heap) {
	m.requests += r.Weight
	m.held += r.Weight * float64(after.live())
	m.peak = max(m.peak, after.live())
	if r.Size == 0 {
		return
	}
	m.gets += r.Weight
	m.regrowths += r.Weight * float64(after.regrowths-before.regrowths)
	m.allocated += r.Weight * float64(after.allocated-before.allocated)
	if hit {
		m.hits += r.Weight
	}
	if after.allocated == before.allocated {
		m.reuses += r.Weight
		m.reusedBytes += r.Weight * float64(r.Size)
	}
}

func (m *meter) result(c Candidate, scale float64) Result {
	r := Result{
		Candidate: c,
		Regrowths: m.regrowths / m.requests,
		Allocated: m.allocated / m.requests,
		Held:      scale * m.held / m.requests,
		Peak:      scale * float64(m.peak),
		PeakIdle:  scale * float64(m.peakIdle),
	}
	if m.gets > 0 {
		r.HitRate, r.Reuse = m.hits/m.gets, m.reuses/m.gets
	}
	if m.reuses > 0 {
		r.ReusedSize = m.reusedBytes / m.reuses
	}
	return r
}
