package suggest

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/patch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/advise"
)

// patch makes the patch, proves it if there is a command, and for --fix writes it.
func (s *session) patch(ctx context.Context) error {
	if len(s.patchable()) == 0 {
		return nil
	}
	s.progress("compiling with the patch")
	p, raises, err := s.assemble(ctx, s.patchable())
	if _, broken := errors.AsType[compileError](err); broken {
		if err = s.withdrawBroken(ctx); err != nil || len(s.patchable()) == 0 {
			return err
		}
		p, raises, err = s.assemble(ctx, s.patchable())
	}
	if err != nil {
		return err
	}
	if s.fix {
		if err := p.CheckWritable(); err != nil {
			return err
		}
	}
	if s.probe != nil {
		if err := s.prove(p); err != nil {
			return err
		}
		if !s.Proof.Gains() {
			for _, site := range s.patchable() {
				site.Leave("its patch gained too little", "The command was run with the patch and without it. No cost fell by more than noise, or by more than 3%.")
			}
			return nil
		}
	}
	dir, err := filepath.Abs(s.tool.Dir)
	if err != nil {
		return err
	}
	made := p.Summarize(dir, raises)
	if s.fix {
		if err := p.Write(); err != nil {
			s.failure = err // which says what became of the files
			return nil
		}
	}
	made.Written, s.Patch = s.fix, made
	return nil
}

func (s *session) patchable() []*advise.Site {
	return slices.DeleteFunc(slices.Clone(s.Sites), func(site *advise.Site) bool { return site.Answer != advise.Patch })
}

// A compileError is what the compiler says of a patch.
type compileError struct{ said gocmd.Failure }

func (e compileError) Error() string { return "the patch does not compile:\n" + string(e.said) }

// assemble returns the patch for some sites, which it has seen to compile.
func (s *session) assemble(ctx context.Context, sites []*advise.Site) (patch.Patch, []patch.Raise, error) {
	var changes patch.Set
	for _, site := range sites {
		if !changes.Add(site.Change) {
			site.Withdraw("it touches the lines of another patch. Apply that one, and run this again")
		}
	}
	p, err := changes.Patch(s.program.ReadFile)
	if err != nil {
		return nil, nil, err
	}
	raises, err := p.AddLibrary(ctx, s.tool, s.program)
	if err != nil {
		return nil, nil, err
	}
	err = p.Compile(ctx, s.tool, s.patterns())
	if said, ok := errors.AsType[gocmd.Failure](err); ok {
		err = compileError{said}
	}
	return p, raises, err
}

// withdrawBroken tries each site's change alone, so that one cannot hold up the others.
func (s *session) withdrawBroken(ctx context.Context) error {
	for _, site := range s.patchable() {
		_, _, err := s.assemble(ctx, []*advise.Site{site})
		if broken, ok := errors.AsType[compileError](err); ok {
			site.Withdraw(fmt.Sprintf("it would not compile (%s)", broken.said.FirstError()))
		} else if err != nil {
			return err
		}
	}
	return nil
}
