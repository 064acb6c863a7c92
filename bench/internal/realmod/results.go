package realmod

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Mode is a way to run tests.
type Mode struct {
	Name       string
	Patched    bool // under repool go
	flags, env []string
}

// Modes are the ways in which a changed module must give its old results.
var Modes = []Mode{
	{Name: "plain"},
	{Name: "-race", flags: []string{"-race"}},
	{Name: "REPOOL_CHECK=1", env: []string{"REPOOL_CHECK=1"}},
}

// Results has pass, fail or skip for each package, and for each test after its package.
type Results map[string]string

// Test runs the copy's tests, but for those named. That some fail is not an error.
func (c *Copy) Test(mode Mode, leftOut ...string) (Results, error) {
	return c.test(mode, skipping(c.TestFlags, leftOut))
}

// skipping adds tests to the -skip flag, of which go test reads only the last.
func skipping(flags, tests []string) []string {
	if len(tests) == 0 {
		return flags
	}
	pattern := "^(" + strings.Join(tests, "|") + ")$"
	if i := slices.Index(flags, "-skip"); i >= 0 {
		pattern += "|" + flags[i+1]
	}
	return slices.Concat(flags, []string{"-skip", pattern})
}

// Retest runs one test again, alone. The name is as in Results.
func (c *Copy) Retest(mode Mode, name string) (string, error) {
	pkg, test, _ := strings.Cut(name, " ")
	top, _, _ := strings.Cut(test, "/")
	results, err := c.test(mode, []string{pkg, "-run", "^" + top + "$"})
	return results[name], err
}

func (c *Copy) test(mode Mode, args []string) (Results, error) {
	if len(args) == 0 || strings.HasPrefix(args[0], "-") {
		args = slices.Concat([]string{"./..."}, args)
	}
	cmd := c.command("go", slices.Concat([]string{"test", "-json", "-count=1"}, mode.flags, args)...)
	if mode.Patched {
		cmd = c.command(c.workshop.Command, cmd.Args...)
	}
	cmd.Env = append(cmd.Env, mode.env...)
	out, runErr := output(cmd)
	results, err := parseResults(out)
	if err == nil && len(results) == 0 {
		err = errors.Join(errors.New("no test ran"), runErr)
	}
	return results, err
}

func parseResults(events []byte) (Results, error) {
	results := Results{}
	for in := json.NewDecoder(bytes.NewReader(events)); in.More(); {
		var e struct{ Action, Package, Test string }
		if err := in.Decode(&e); err != nil {
			return nil, fmt.Errorf("reading the output of go test: %w", err)
		}
		if e.Action == "pass" || e.Action == "fail" || e.Action == "skip" {
			results[strings.TrimSpace(e.Package+" "+e.Test)] = e.Action
		}
	}
	return results, nil
}

// Count returns how many tests, without their packages, have a result.
func (r Results) Count(result string) (n int) {
	for name, got := range r {
		if got == result && strings.Contains(name, " ") {
			n++
		}
	}
	return n
}

// Changed returns the names that have another result later, or none.
func (r Results) Changed(later Results) []string {
	names := maps.Clone(r)
	maps.Copy(names, later)
	return slices.DeleteFunc(slices.Sorted(maps.Keys(names)), func(name string) bool { return r[name] == later[name] })
}

// Differences describes each of those.
func (r Results) Differences(later Results) (all []string) {
	for _, name := range r.Changed(later) {
		all = append(all, fmt.Sprintf("%s: %s, and then %s", name, cmp.Or(r[name], "not run"), cmp.Or(later[name], "not run")))
	}
	return all
}
