package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/internal/lab/experiment"
	"github.com/repool-go/repool/internal/lab/measure"
	"github.com/repool-go/repool/internal/lab/verdict"
)

// A study is an experiment, and the judge that reads it.
type study struct {
	*measure.Experiment
	judge verdict.Judge
}

// catalog returns every study, set up for procs processors.
func catalog(procs int) []study {
	return []study{
		{experiment.Sizes(procs), verdict.Sizes},
		{experiment.GC(procs), verdict.GC},
		{experiment.JSON(procs), verdict.JSON},
		{experiment.Buffer(procs), verdict.Buffer},
		{experiment.Contention(procs), verdict.Contention},
		{experiment.Padding(procs), verdict.Padding},
		{experiment.Pinning(procs), verdict.Pinning},
		{experiment.Saturation(procs), verdict.Saturation},
		{experiment.HTTP(procs), verdict.HTTP},
	}
}

func namesOf(studies []study) []string {
	names := make([]string, len(studies))
	for i, s := range studies {
		names[i] = s.Name()
	}
	return names
}

// choose returns the named studies, each once, or all if none is named.
func choose(all []study, names []string) ([]study, error) {
	if len(names) == 0 {
		return all, nil
	}
	known := namesOf(all)
	var chosen []study
	for i, name := range names {
		at := slices.Index(known, name)
		if at < 0 {
			return nil, fmt.Errorf("unknown experiment %q: choose from %s", name, strings.Join(known, ", "))
		}
		if !slices.Contains(names[:i], name) {
			chosen = append(chosen, all[at])
		}
	}
	return chosen, nil
}
