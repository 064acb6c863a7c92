package stage

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
)

var errChanged = errors.New("it changed during the build")

// Load reads the source of exactly the build's packages, as a whole program.
func (b *Build) Load(ctx context.Context) (*gocmd.Program, error) {
	program, err := b.Go.LoadExactly(ctx, b.Patterns, b.HasTests())
	if err != nil {
		return nil, err
	}
	listed := map[string]*Package{}
	for _, p := range b.Sources() {
		listed[p.ImportPath] = p
	}
	// A proof must be of the files that go compiles, and that the cache knows the build by.
	for _, loaded := range program.Packages {
		if len(loaded.Errors) > 0 {
			return nil, fmt.Errorf("%s does not compile", loaded.PkgPath)
		}
		p := listed[loaded.ID]
		if gocmd.IsStandard(loaded) && p == nil {
			continue
		}
		if p == nil || !slices.Equal(slices.Sorted(slices.Values(loaded.GoFiles)), slices.Sorted(slices.Values(p.absolute(slices.Concat(p.GoFiles, p.CgoFiles))))) {
			return nil, fmt.Errorf("repool and go find different files in %s", loaded.PkgPath)
		}
		for _, name := range p.absolute(p.GoFiles) {
			text, err := program.ReadFile(name)
			if err == nil {
				err = b.checkSame(name, text)
			}
			if err != nil {
				return nil, err
			}
		}
		delete(listed, loaded.ID)
	}
	for id := range listed {
		return nil, fmt.Errorf("repool cannot load %s", id)
	}
	program.IsWhole = !strings.HasPrefix(b.flags.Last("buildmode"), "c-") // C may call what is exported to it
	return program, nil
}
