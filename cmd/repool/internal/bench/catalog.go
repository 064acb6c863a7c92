package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/internal/lab/experiment"
	"github.com/repool-go/repool/internal/lab/study"
	"github.com/repool-go/repool/internal/lab/verdict"
)

// catalog returns every study, set up for procs processors.
func catalog(procs int) []study.Study {
	return []study.Study{
		{Experiment: experiment.Sizes(procs), Judge: verdict.Sizes},
		{Experiment: experiment.GC(procs), Judge: verdict.GC},
		{Experiment: experiment.JSON(procs), Judge: verdict.JSON},
		{Experiment: experiment.Buffer(procs), Judge: verdict.Buffer},
		{Experiment: experiment.Replies(procs), Judge: verdict.Replies},
		{Experiment: experiment.Gzip(procs), Judge: verdict.Gzip},
		{Experiment: experiment.Contention(procs), Judge: verdict.Contention},
		{Experiment: experiment.Padding(procs), Judge: verdict.Padding},
		{Experiment: experiment.Pinning(procs), Judge: verdict.Pinning},
		{Experiment: experiment.Saturation(procs), Judge: verdict.Saturation},
		{Experiment: experiment.HTTP(procs), Judge: verdict.HTTP},
	}
}

func namesOf(studies []study.Study) []string {
	names := make([]string, len(studies))
	for i, s := range studies {
		names[i] = s.Name()
	}
	return names
}

// choose returns the named studies, each once, or all if none is named.
func choose(all []study.Study, names []string) ([]study.Study, error) {
	if len(names) == 0 {
		return all, nil
	}
	known := namesOf(all)
	var chosen []study.Study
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
