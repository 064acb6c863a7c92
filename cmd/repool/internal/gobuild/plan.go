package gobuild

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/cmd/repool/internal/stage"
	"github.com/repool-go/repool/cmd/repool/internal/stage/cache"
)

// A plan is a patch that is proved for one build, and that compiles.
type plan struct {
	Patch   apply.Patch
	Diff    []byte
	Summary string
}

// A planKey is all that a plan depends on.
type planKey struct {
	Build   stage.Key
	Command []byte // the digest of this program, which has the rules
	Samples []byte // likewise
	Skip    []string
	Covered []string // directories
}

// planFor returns the plan from the cache, and first makes it if need be.
func planFor(ctx context.Context, b *stage.Build, profiles, skip []string) (*plan, error) {
	samples, err := readProfiles(ctx, b, profiles)
	if err != nil {
		return nil, usageError{err}
	}
	key := planKey{Build: b.Key(), Skip: skip}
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
	isCovered, err := b.Covered()
	if err != nil {
		return nil, err
	}
	for _, p := range b.Sources() {
		if isCovered(p) {
			key.Covered = append(key.Covered, p.Dir)
		}
	}
	const name = "plan.json"
	dir, err := cache.Entry(b.Cache, "plan", key, func(dir string) error {
		c := &chooser{Build: b, samples: samples, skips: parseSkips(skip), covered: key.Covered}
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
	p := new(plan)
	return p, json.Unmarshal(text, p)
}

// readProfiles returns the sum of the named profiles, or else the samples of the saved one. It
// returns nil only if there is no profile.
func readProfiles(ctx context.Context, b *stage.Build, names []string) ([]allocs.Sample, error) {
	if len(names) == 0 {
		names = []string{filepath.Join(b.Root(), allocs.SavedName)}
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
