package plan

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
)

// A Request is the flags of repool go that decide the plan.
type Request struct{ allocs, skip []string }

// AddFlags defines the flags. All from go's verb on is left for go.
func (r *Request) AddFlags(flags *pflag.FlagSet) {
	flags.SetInterspersed(false)
	flags.StringArrayVar(&r.allocs, "allocs", nil, "read the allocation profile in `FILE`, in place of repool.pprof; several add up")
	flags.StringArrayVar(&r.skip, "skip", nil, "leave alone the packages, the file.go or the file.go:LINE that `PATTERN` names")
}

// A profileError is a fault in a profile that the user gave.
type profileError struct{ error }

// Plan returns the plan for a command line.
func (r *Request) Plan(ctx context.Context, line *gocmd.Line) (*Plan, error) {
	b, p, err := r.open(ctx, line)
	if b != nil {
		b.Close()
	}
	return p, err
}

// Patch returns the command line with the plan's patch in its build, and a sentence for the user.
// If nothing can be patched, that is the same line, and the sentence says why. Only a bad profile
// or a wrong checksum is an error. Call done when the command has ended.
func (r *Request) Patch(ctx context.Context, line *gocmd.Line) (patched *gocmd.Line, summary string, done func(), err error) {
	b, p, err := r.open(ctx, line)
	if b != nil {
		defer b.Close()
	}
	var s *stage.Stage
	if err == nil && len(p.Patch) > 0 {
		s, err = b.Stage(p.Patch)
	}
	switch {
	case errors.As(err, new(profileError)) || errors.As(err, new(*stage.ChecksumError)):
		return nil, "", nil, err
	case err != nil:
		why, _, _ := strings.Cut(err.Error(), "\n") // if go is at fault, it will say the rest
		return line, "nothing is patched: " + why, func() {}, nil
	case s == nil:
		return line, p.Summary, func() {}, nil
	}
	return s.Line(), p.Summary, s.Close, nil
}

func (r *Request) open(ctx context.Context, line *gocmd.Line) (*stage.Build, *Plan, error) {
	b, err := stage.Open(ctx, line)
	if err != nil {
		return nil, nil, err
	}
	samples, err := readProfiles(ctx, b, r.allocs)
	if err != nil {
		return b, nil, profileError{err}
	}
	p, err := For(ctx, b, samples, r.skip)
	return b, p, err
}

// readProfiles returns the sum of the named profiles, or else the samples of the saved one. It
// returns nil only if there is no profile.
func readProfiles(ctx context.Context, b *stage.Build, names []string) ([]allocs.Sample, error) {
	if len(names) == 0 {
		names = []string{filepath.Join(b.Go.Root(), allocs.SavedName)}
		if _, err := os.Lstat(names[0]); errors.Is(err, fs.ErrNotExist) {
			return nil, nil
		}
	}
	var samples []allocs.Sample
	for _, name := range names {
		p, err := allocs.Read(ctx, name)
		if err != nil {
			return nil, err
		}
		if samples, err = allocs.Sum(slices.Concat(samples, allocs.Samples(p))); err != nil {
			return nil, fmt.Errorf("the sum of the profiles is %w", err)
		}
	}
	return append([]allocs.Sample{}, samples...), nil
}
