package apply

import (
	"context"
	"maps"
	"path/filepath"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

// compile fails if the patch breaks one of the packages, or its tests. A package
// that is broken already counts only if the patch edits it. What the compiler
// says is a [gocmd.Failure].
func (p Patch) compile(ctx context.Context, g *gocmd.Go, patterns []string) error {
	after, err := g.With(p.BuildFlags()...).Compile(ctx, p.Contents(), patterns)
	if err != nil || len(after.Faults()) == 0 {
		return err
	}
	before, err := g.Compile(ctx, nil, patterns)
	if err != nil {
		return err
	}
	maps.DeleteFunc(after, func(path string, pkg gocmd.Package) bool { return before[path].Fault != "" && !p.editsGoIn(pkg.Dir) })
	if faults := after.Faults(); len(faults) > 0 {
		return gocmd.Failure(strings.Join(faults, "\n"))
	}
	return nil
}

func (p Patch) editsGoIn(dir string) bool {
	for name := range p {
		if filepath.Dir(name) == dir && filepath.Ext(name) == ".go" {
			return true
		}
	}
	return false
}
