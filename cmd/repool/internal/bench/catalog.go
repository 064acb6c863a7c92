package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/experiment"
	"github.com/repool-go/repool/lab/runner"
	"github.com/repool-go/repool/lab/verdict"
)

// catalog returns every job, set up for procs processors.
func catalog(procs int) []runner.Job {
	return []runner.Job{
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

func namesOf(jobs []runner.Job) []string {
	names := make([]string, len(jobs))
	for i, s := range jobs {
		names[i] = s.Name()
	}
	return names
}

// choose returns the named jobs, each once, or all if none is named.
func choose(all []runner.Job, names []string) ([]runner.Job, error) {
	if len(names) == 0 {
		return all, nil
	}
	known := namesOf(all)
	var chosen []runner.Job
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
