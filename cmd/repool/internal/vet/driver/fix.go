package driver

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"time"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// fix applies the fixes of findings, which are from a check begun at the given
// time. It leaves out a fix that collides with an earlier one, or does not compile.
func (s target) fix(ctx context.Context, findings []finding, begun time.Time, notes io.Writer) (fixed int, err error) {
	drafter := apply.Drafter[finding]{
		Go: s.tool, Patterns: s.patterns,
		ReadFile: func(name string) ([]byte, error) { return readUnchanged(name, begun) },
		Change:   func(f finding) source.Change { return f.change },
		Drop: func(f finding, why string) {
			fmt.Fprintf(notes, "%s:%d: the fix was left out, because %s\n", f.File, f.Line, why)
		},
	}
	p, kept, err := drafter.Draft(ctx, slices.DeleteFunc(slices.Clone(findings), func(f finding) bool { return len(f.change.Edits) == 0 }))
	if err != nil {
		return 0, fmt.Errorf("no file was changed: %w", err)
	}
	return len(kept), p.Write()
}

func readUnchanged(name string, since time.Time) ([]byte, error) {
	text, err := os.ReadFile(name)
	if err != nil {
		return nil, err
	}
	// A time in the future says that a clock is wrong, not that the file changed.
	if info, err := os.Stat(name); err != nil || info.ModTime().After(since) && info.ModTime().Before(time.Now()) {
		return nil, fmt.Errorf("%s changed while it was being checked", source.Relative(name))
	}
	return text, nil
}
