// Package plan chooses the sites of a whole program that are worth a patch, proves them, and
// compiles the patch. It keeps the result until something that the proof depends on changes.
package plan

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"io"
	"os"
	"path/filepath"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/cmd/repool/internal/stage/cache"
)

// A Plan is a patch that is proved for one build, and that compiles.
type Plan struct {
	Patch   apply.Patch
	Diff    []byte
	Summary string // one line
	Sites   []Site
}

// A Site is a line that is patched, or else one of the profile's that a rule refused.
type Site struct {
	File       string
	Line       int
	AlwaysPays bool
	Refusal    string
}

// A planKey is all that a plan depends on.
type planKey struct {
	Build   stage.Key
	Command []byte // the digest of this program, which has the rules
	Samples []byte // likewise
	Skip    []skip
	Covered []string // directories
}

// For returns the plan from the cache, and first makes it if need be. Samples is nil if there
// is no profile. The patterns name what to leave alone.
func For(ctx context.Context, b *stage.Build, samples []allocs.Sample, patterns []string) (_ *Plan, err error) {
	key := planKey{Build: b.Key(), Skip: parseSkips(patterns), Covered: b.Covered()}
	if key.Command, err = ownDigest(); err != nil {
		return nil, err
	}
	if samples != nil {
		h := sha256.New()
		if err := json.NewEncoder(h).Encode(samples); err != nil {
			return nil, err
		}
		key.Samples = h.Sum(nil)
	}
	const name = "plan.json"
	dir, err := cache.Entry(b.Cache, "plan", key, func(dir string) error {
		c := &chooser{Build: b, samples: samples, skips: key.Skip, covered: key.Covered}
		p, err := c.plan(ctx)
		if err != nil {
			return err
		}
		text, err := json.Marshal(p)
		if err != nil {
			return err
		}
		return os.WriteFile(filepath.Join(dir, name), text, 0o666)
	})
	if err != nil {
		return nil, err
	}
	text, err := os.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return nil, err
	}
	p := new(Plan)
	return p, json.Unmarshal(text, p)
}

func ownDigest() ([]byte, error) {
	name, err := os.Executable()
	if err != nil {
		return nil, err
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	h := sha256.New()
	_, err = io.Copy(h, f)
	return h.Sum(nil), err
}
