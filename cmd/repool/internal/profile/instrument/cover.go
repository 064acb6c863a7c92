package instrument

import (
	"context"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// grafted are the packages that the probe changes. The cover tool reads files from
// the disk and not from the overlay, so it cannot work on them.
var grafted = []string{"os", "runtime", "sync"}

// coverFlag returns a -coverpkg flag that leaves those out, or "" if the user's does.
func coverFlag(ctx context.Context, tool *gocmd.Go, line *gocmd.Line) (string, error) {
	value := slices.Concat(tool.Defaults(), line.Args).Last("coverpkg")
	if value == "" {
		return "", nil
	}
	list := func(patterns []string, flags ...string) ([]string, error) {
		out, err := tool.OnPackages(ctx, append([]string{"list", "-e"}, flags...), nil, patterns)
		return strings.Fields(string(out)), err
	}
	patterns := strings.Split(value, ",")
	all := slices.Contains(patterns, "all") // here it means all that is built
	matched, err := list(slices.DeleteFunc(patterns, func(p string) bool { return p == "all" }))
	if err != nil || !all && !slices.ContainsFunc(grafted, func(p string) bool { return slices.Contains(matched, p) }) {
		return "", err
	}
	built, err := list(line.Packages(), "-deps")
	if err == nil && line.Verb == "test" {
		if built, err = list(line.Packages(), `-f={{.ImportPath}} {{join .TestImports " "}} {{join .XTestImports " "}}`); err == nil {
			built, err = list(built, "-deps")
		}
	}
	built = slices.DeleteFunc(built, func(p string) bool { return slices.Contains(grafted, p) || !all && !slices.Contains(matched, p) })
	return "-coverpkg=" + strings.Join(built, ","), err
}
