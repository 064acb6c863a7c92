package apply

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Drafter makes a patch of parts, such as sites or findings, that can be left out one by one.
type Drafter[T any] struct {
	Go       *gocmd.Go
	Patterns []string                          // the packages that must still compile
	ReadFile func(name string) ([]byte, error) // returns the text that the edits refer to

	// Change returns the edits of one part. Join takes its place, if it is set, for parts
	// whose edits depend on which others are made.
	Change func(T) source.Change
	Join   func([]T) source.Change

	// Check, if set, is one more test of a patch that compiles. It objects with a [gocmd.Failure].
	Check func(context.Context, Patch) error

	// Drop, if set, is told of each part that is left out. Why is a clause, such as "it would not compile".
	Drop func(part T, why string)
}

// Draft returns a patch that compiles, and the parts that are in it. If the patch imports
// the library, it also has what that needs in go.mod and beside it.
func (d Drafter[T]) Draft(ctx context.Context, parts []T) (p Patch, kept []T, err error) {
	if d.Drop == nil {
		d.Drop = func(T, string) {}
	}
	if d.Join == nil {
		var all source.Change
		parts = slices.DeleteFunc(slices.Clone(parts), func(part T) bool {
			collides := !all.Add(d.Change(part))
			if collides {
				d.Drop(part, "it touches the lines of another patch. Apply that one, and run this again")
			}
			return collides
		})
	}
	kept, err = Sift(parts, func(some []T) (string, error) {
		tried, err := d.Patch(ctx, some)
		if said, ok := errors.AsType[brokenError](err); ok {
			return fmt.Sprintf("it would not compile (%s)", said.FirstError()), nil
		}
		p = tried
		return "", err
	}, d.Drop)
	return p, kept, err
}

// A brokenError is what the parser or the compiler says of a patch.
type brokenError struct{ gocmd.Failure }

// Patch returns the patch of exactly these parts, which must not collide. It fails if
// that does not compile.
func (d Drafter[T]) Patch(ctx context.Context, parts []T) (Patch, error) {
	var c source.Change
	if d.Join != nil {
		c = d.Join(parts)
	} else {
		for _, part := range parts {
			c.Add(d.Change(part))
		}
	}
	p, err := Make(c, d.ReadFile)
	if err != nil {
		return nil, err
	}
	var importers []string
	for _, i := range c.Imports {
		if strings.HasPrefix(i.Path+"/", source.Library+"/") {
			importers = append(importers, i.File)
		}
	}
	if importers != nil {
		if err := p.addLibrary(ctx, d.Go, importers); err != nil {
			return nil, err
		}
	}
	err = p.compile(ctx, d.Go, d.Patterns)
	if err == nil && d.Check != nil {
		err = d.Check(ctx, p)
	}
	if said, ok := errors.AsType[gocmd.Failure](err); ok {
		return nil, brokenError{said}
	}
	return p, err
}

// Sift returns the parts that pass a test together. If all do not, it tries each half,
// and so drops only those that are at fault. The test returns why some parts fail, or "".
// The last parts that passed it are those that Sift returns.
func Sift[T any](parts []T, test func([]T) (why string, err error), drop func(part T, why string)) ([]T, error) {
	var kept []T
	var add func(more []T) error
	add = func(more []T) error {
		if len(more) == 0 {
			return nil
		}
		tried := slices.Concat(kept, more)
		switch why, err := test(tried); {
		case err != nil:
			return err
		case why == "":
			kept = tried
			return nil
		case len(more) == 1:
			drop(more[0], why)
			return nil
		}
		if err := add(more[:len(more)/2]); err != nil {
			return err
		}
		return add(more[len(more)/2:])
	}
	err := add(parts)
	return kept, err
}
