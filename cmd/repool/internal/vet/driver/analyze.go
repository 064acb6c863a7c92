package driver

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/analysis/checker"
	"golang.org/x/tools/go/packages"
)

// A source is the code to check.
type source struct {
	ctx      context.Context
	patterns []string
	tags     string
	overlay  map[string][]byte // stands in for the files it names
}

// load type-checks the packages, their tests and, since what a dependency does
// with a value is read from its code, all that they import.
func (s source) load() ([]*packages.Package, error) {
	config := &packages.Config{
		Context: s.ctx,
		Mode:    packages.LoadAllSyntax | packages.NeedModule | packages.NeedForTest,
		Tests:   true,
		Overlay: s.overlay,
	}
	if s.tags != "" {
		config.BuildFlags = []string{"-tags=" + s.tags}
	}
	pkgs, err := packages.Load(config, s.patterns...)
	if err != nil {
		return nil, err
	}
	if len(pkgs) == 0 {
		return nil, fmt.Errorf("no packages match %s", strings.Join(s.patterns, " "))
	}
	if messages := compileErrors(pkgs); len(messages) > 0 {
		return nil, fmt.Errorf("cannot check code that does not compile:\n%s", strings.Join(messages, "\n"))
	}
	return pkgs, nil
}

// compileErrors lists the errors of the packages that are at fault, and not of
// those that only import them.
func compileErrors(pkgs []*packages.Package) []string {
	var messages []string
	for pkg := range packages.Postorder(pkgs) {
		if slices.ContainsFunc(slices.Collect(maps.Values(pkg.Imports)), func(dep *packages.Package) bool { return dep.IllTyped }) {
			continue
		}
		for _, err := range pkg.Errors {
			message := err.Msg
			if err.Pos != "" && err.Pos != "-" {
				message = relative(err.Pos) + ": " + message
			}
			if !slices.Contains(messages, message) {
				messages = append(messages, message)
			}
		}
	}
	return messages
}

// analyze returns the findings in the order of their positions.
func (s source) analyze(analyzers []*analysis.Analyzer) ([]finding, error) {
	pkgs, err := s.load()
	if err != nil {
		return nil, err
	}
	graph, err := checker.Analyze(analyzers, withoutDuplicates(pkgs), nil)
	if err != nil {
		return nil, err
	}
	for action := range graph.All() {
		if action.Err != nil {
			return nil, fmt.Errorf("%s: %w", action.Package.PkgPath, action.Err)
		}
	}
	var findings []finding
	for _, action := range graph.Roots {
		for _, d := range action.Diagnostics {
			findings = append(findings, newFinding(action.Package, d))
		}
	}
	slices.SortFunc(findings, func(a, b finding) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column), cmp.Compare(a.Kind, b.Kind))
	})
	return findings, nil
}

// withoutDuplicates drops each package that is also there with its tests, and
// the generated main packages of tests.
func withoutDuplicates(pkgs []*packages.Package) []*packages.Package {
	drop := map[string]bool{}
	for _, pkg := range pkgs {
		if pkg.ForTest != "" {
			drop[pkg.ForTest+".test"] = true
			drop[pkg.PkgPath] = true
		}
	}
	return slices.DeleteFunc(pkgs, func(pkg *packages.Package) bool { return drop[pkg.ID] })
}
