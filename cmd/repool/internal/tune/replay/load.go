package replay

import "math"

// A Load says when requests come, and how long each keeps its value.
type Load struct {
	Rate    float64 // requests a second
	Latency float64 // seconds
	Even    bool    // they come at an even pace, and not independently of each other
}

// InUse returns the mean number of values in use, by Little's law.
func (l Load) InUse() float64 { return l.Rate * l.Latency }

// Independent arrivals make the number in use a Poisson variable, whatever the
// spread of latencies. A burst is so many of its standard deviations.
const burst = 4

// PeakInUse returns the number of values in use in a burst.
func (l Load) PeakInUse() float64 {
	const roundingError = 1e-9
	return max(math.Ceil(l.InUse()+burst*math.Sqrt(l.InUse())-roundingError), 1)
}

// Peaking returns the load of a rate whose bursts have so many values in use.
func Peaking(rate, peak float64) Load {
	deviation := math.Sqrt(burst*burst/4+peak) - burst/2
	return Load{Rate: rate, Latency: deviation * deviation / rate}
}
