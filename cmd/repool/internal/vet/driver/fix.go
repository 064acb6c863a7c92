package driver

import (
	"context"
	"fmt"
	"go/version"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/patch"
)

// introduced has the release that brought each function that a fix may call.
var introduced = map[string]string{"bytes.Clone(": "go1.20", "slices.Clone(": "go1.21"}

// canFix reports whether the edits may be made in pkg. The compiler would accept
// a function that is newer than the module's go line, but not everyone's would.
func canFix(pkg gocmd.Package, edits []edit) bool {
	return pkg.IsOwn() && !slices.ContainsFunc(edits, func(e edit) bool {
		for call, release := range introduced {
			if pkg.Module != nil && strings.Contains(e.New, call) && version.Compare("go"+pkg.Module.GoVersion, release) < 0 {
				return true
			}
		}
		return false
	})
}

// fix applies the fixes of findings, which are from a check begun at the given
// time. A fix that collides with an earlier one is left for another run. It
// writes nothing until it has seen that the result compiles.
func (s source) fix(ctx context.Context, findings []finding, begun time.Time) (fixed int, err error) {
	var changes patch.Set
	for _, f := range findings {
		if len(f.change.Edits) > 0 && changes.Add(f.change) {
			fixed++
		}
	}
	if fixed == 0 {
		return 0, nil
	}
	p, err := changes.Patch(func(name string) ([]byte, error) { return readUnchanged(name, begun) })
	if err != nil {
		return 0, fmt.Errorf("no file was changed: %w", err)
	}
	if err := p.Compile(ctx, s.tool, s.patterns); err != nil {
		return 0, fmt.Errorf("no file was changed: with the fixes, cannot build the packages:\n%w", err)
	}
	return fixed, p.Write()
}

func readUnchanged(name string, since time.Time) ([]byte, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	// A time in the future says that a clock is wrong, not that the file changed.
	if info, err := os.Stat(name); err != nil || info.ModTime().After(since) && info.ModTime().Before(time.Now()) {
		return nil, fmt.Errorf("%s changed while it was being checked", patch.Relative(name))
	}
	return text, nil
}
