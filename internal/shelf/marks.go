//go:build go1.26

package shelf

// Periods is how finely IdleTimeout is divided. An unneeded value goes after that many
// whole periods, which is between 1 and 1.25 timeouts after its last use.
const Periods = 4

// Marks track a working set, after Bonwick and Adams (2001). Each is the fewest
// values that were held since some moment. That number of values was never
// needed, so the oldest can be dropped.
type Marks struct {
	Period     [Periods]int // since each of the last periods began, the latest first
	Collection int          // since the last collection near the memory limit
	Budget     int          // since a full Budget last looked
}

// Highest returns the highest mark.
func (m *Marks) Highest() int { return max(m.Period[0], m.Collection, m.Budget) }

// Lower notes how many values are left.
func (m *Marks) Lower(left int) {
	if left >= m.Highest() {
		return
	}
	for i := range m.Period {
		m.Period[i] = min(m.Period[i], left)
	}
	m.Collection, m.Budget = min(m.Collection, left), min(m.Budget, left)
}

// Evicted notes that the n oldest values have gone.
func (m *Marks) Evicted(n int) {
	for i := range m.Period {
		m.Period[i] = max(m.Period[i]-n, 0)
	}
	m.Collection, m.Budget = max(m.Collection-n, 0), max(m.Budget-n, 0)
}

// BeginPeriod starts a period, given the number of values held.
func (m *Marks) BeginPeriod(held int) {
	copy(m.Period[1:], m.Period[:])
	m.Period[0] = held
}
