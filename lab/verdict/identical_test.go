package verdict

import (
	"flag"
	"testing"
	"time"

	"github.com/repool-go/repool/lab/experiment"
	"github.com/repool-go/repool/lab/measure"
	"github.com/repool-go/repool/lab/stats"
)

var identical = flag.Int("identical", 0, "run the JSON experiment this many `times`, with entrants that are all the same")

// TestIdenticalEntrants holds the promise of Notes against the noise of this machine.
func TestIdenticalEntrants(t *testing.T) {
	if *identical == 0 {
		t.Skip("it measures time, so it runs only with -identical")
	}
	quick := measure.Effort{Rounds: 6, Retries: 1, Loop: 4 * time.Millisecond}
	compared, differed := 0, 0
	for range *identical {
		e := experiment.JSON(2)
		for trial, entrant := range e.Entrants() {
			entrant.Run = trial.Entrant(measure.None).Run
		}
		if err := measure.Run(t.Context(), e, quick, func(int, int) {}); err != nil {
			t.Fatal(err)
		}
		for trial, entrant := range e.Entrants() {
			if repool := trial.Entrant(measure.Repool); entrant != repool {
				if compared++; !compare(repool, entrant, measure.Time).noise {
					differed++
				}
			}
		}
	}
	t.Logf("%d of %d verdicts are false", differed, compared)
	if float64(differed) > (1-stats.Confidence)*float64(compared) {
		t.Error("that is more than the report says")
	}
}
