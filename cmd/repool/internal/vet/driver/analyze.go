package driver

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
)

// A source is the code to check.
type source struct {
	ctx      context.Context
	patterns []string
	tags     string
}

// goCommand runs the go command on the packages, and returns its output.
func (s source) goCommand(args ...string) ([]byte, error) {
	if s.tags != "" {
		args = append(args, "-tags="+s.tags)
	}
	out, err := exec.CommandContext(s.ctx, "go", slices.Concat(args, []string{"--"}, s.patterns)...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		return nil, fmt.Errorf("cannot build the packages:\n%s", bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

// A listedPackage is the part of `go list -json` that is needed here.
type listedPackage struct {
	ImportPath string
	Standard   bool
	Module     *struct{ Main bool }
}

// isEditable reports whether the package is the user's own.
func (p listedPackage) isEditable() bool { return !p.Standard && (p.Module == nil || p.Module.Main) }

// list returns the packages that the patterns match, by import path.
func (s source) list() (map[string]listedPackage, error) {
	out, err := s.goCommand("list", "-json=ImportPath,Standard,Module")
	if err != nil {
		return nil, err
	}
	listed, err := decodeAll[listedPackage](out)
	if err != nil {
		return nil, err
	}
	if len(listed) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(s.patterns, " "))
	}
	pkgs := map[string]listedPackage{}
	for _, p := range listed {
		pkgs[p.ImportPath] = p
	}
	return pkgs, nil
}

func decodeAll[T any](stream []byte) ([]T, error) {
	var all []T
	for in := json.NewDecoder(bytes.NewReader(stream)); in.More(); {
		var next T
		if err := in.Decode(&next); err != nil {
			return nil, fmt.Errorf("reading the go command's output: %w", err)
		}
		all = append(all, next)
	}
	return all, nil
}

// analyze returns the findings of the given analyzers, sorted by position.
//
// The go command does the driving, with this program as its tool. It checks
// one package at a time, so memory stays small, and it caches the results.
func (s source) analyze(analyzers []*analysis.Analyzer) ([]finding, error) {
	pkgs, err := s.list()
	if err != nil {
		return nil, err
	}
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	out, err := s.goCommand("vet", "-vettool="+self, "-json", "-"+everywhereFlag)
	if err != nil {
		return nil, err
	}
	// Each report maps a package, then an analyzer, to diagnostics or an error.
	reports, err := decodeAll[map[string]map[string]json.RawMessage](out)
	if err != nil {
		return nil, err
	}
	var findings []finding
	for _, report := range reports {
		for id, results := range report {
			pkg, named := packageOf(id, pkgs)
			for _, a := range analyzers {
				if !named || results[a.Name] == nil {
					continue
				}
				var diagnostics []diagnostic
				if json.Unmarshal(results[a.Name], &diagnostics) != nil {
					return nil, fmt.Errorf("checking %s: %s", id, results[a.Name])
				}
				for _, d := range diagnostics {
					findings = append(findings, d.finding(pkg.isEditable()))
				}
			}
		}
	}
	// A file is seen twice if its package is checked with and without tests.
	slices.SortFunc(findings, func(a, b finding) int { return cmp.Or(a.compare(b), cmp.Compare(a.Message, b.Message)) })
	return slices.CompactFunc(findings, func(a, b finding) bool { return a.compare(b) == 0 }), nil
}

// packageOf returns the package that id, such as "p_test [p.test]", belongs to.
func packageOf(id string, pkgs map[string]listedPackage) (listedPackage, bool) {
	path, _, _ := strings.Cut(id, " ")
	pkg, ok := pkgs[path]
	if !ok {
		pkg, ok = pkgs[strings.TrimSuffix(path, "_test")]
	}
	return pkg, ok
}
