package driver

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"

	"golang.org/x/tools/go/analysis"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
)

// A target is the code to check.
type target struct {
	tool     *gocmd.Go
	patterns []string
}

// A result is what a check found, and why it had to leave packages out.
type result struct {
	findings []finding // sorted by position
	faults   []string
}

// analyze runs the given analyzers on every package that compiles.
//
// The go command does the driving, with this program as its tool. It checks
// one package at a time, so memory stays small, and it caches the results.
func (s target) analyze(ctx context.Context, analyzers []*analysis.Analyzer) (result, error) {
	pkgs, err := s.tool.List(ctx, s.patterns)
	if err != nil {
		return result{}, err
	}
	r, patterns := result{faults: pkgs.Faults()}, s.patterns
	if len(r.faults) > 0 { // go vet would check nothing
		if patterns = pkgs.Sound(); len(patterns) == 0 {
			return r, nil
		}
	}
	self, err := os.Executable()
	if err != nil {
		return r, err
	}
	out, err := s.tool.OnPackages(ctx, []string{"vet", "-vettool=" + self, "-json", "-" + everywhereFlag}, nil, patterns)
	if said, failed := errors.AsType[gocmd.Failure](err); failed {
		r.faults = append(r.faults, string(said))
	} else if err != nil {
		return r, err
	}
	r.findings, err = readFindings(out, pkgs, analyzers)
	return r, err
}

func readFindings(out []byte, pkgs gocmd.Packages, analyzers []*analysis.Analyzer) ([]finding, error) {
	// Each report maps a package, then an analyzer, to diagnostics or an error.
	reports, err := gocmd.DecodeAll[map[string]map[string]json.RawMessage](out)
	if err != nil {
		return nil, err
	}
	var findings []finding
	for _, report := range reports {
		for id, results := range report {
			pkg, named := pkgs.Of(id)
			for _, a := range analyzers {
				if !named || results[a.Name] == nil {
					continue
				}
				var diagnostics []diagnostic
				if json.Unmarshal(results[a.Name], &diagnostics) != nil {
					return nil, fmt.Errorf("checking %s: %s", id, results[a.Name])
				}
				for _, d := range diagnostics {
					f := d.finding(pkg)
					f.isDefault, f.Uncertain = slices.Contains(check.Default, a), a == check.Uncertain
					findings = append(findings, f)
				}
			}
		}
	}
	// A file is seen twice if its package is checked with and without tests.
	slices.SortFunc(findings, func(a, b finding) int { return cmp.Or(a.compare(b), cmp.Compare(a.Message, b.Message)) })
	return slices.CompactFunc(findings, func(a, b finding) bool { return a.compare(b) == 0 }), nil
}
