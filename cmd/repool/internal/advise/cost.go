package advise

import "github.com/repool-go/repool/cmd/repool/internal/allocs"

// An amount is the sum of some samples.
type amount struct{ bytes, objects, live int64 }

func (a *amount) add(s allocs.Sample) {
	a.bytes, a.objects, a.live = a.bytes+s.Bytes, a.objects+s.Objects, a.live+s.Live
}

// valueBytes is how many bytes the allocator hands out in the time that it needs for one more value.
const valueBytes = 128

// partOf estimates a's part of the time that the collector and the allocator spend on all.
//
// Each byte brings the next collection nearer, so the collector's time goes by bytes. The allocator's also goes
// by values. A CPU profile names the sites itself, but it has a few hundred samples, and none for the collector.
func (a amount) partOf(all amount, cpu allocs.CPU) float64 {
	collector := 0.5 // of the two; it is usually between a third and two thirds
	if both := cpu.Collector + cpu.Allocator; cpu.IsKnown() && both > 0 {
		collector = float64(cpu.Collector) / float64(both)
	}
	work := func(a amount) float64 { return float64(a.bytes) + valueBytes*float64(a.objects) }
	return collector*float64(a.bytes)/float64(all.bytes) + (1-collector)*work(a)/work(all)
}

// Gain estimates the part of the collector's and the allocator's time that the sites' cures would save.
func (f Findings) Gain() (part float64) {
	for _, s := range f.Sites {
		part += s.Cost * float64(s.Removable) / float64(s.Bytes)
	}
	return part
}
