package driver

import (
	"context"
	"fmt"
	"os"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/patch"
)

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
