package record

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// The limits of a file.
const (
	maxFileBytes = 64 << 20
	maxPools     = 16384
	maxFaults    = 1024
	maxBuckets   = 1024
	maxValues    = 1 << 22 // in all: three bytes of a list can take forty of memory

	// MaxCount is the highest count, beyond which JSON's readers round.
	MaxCount = 1 << 53
)

// Read returns the sum of files. A directory stands for the .json files in it.
func Read(paths ...string) (*Profile, error) {
	sum := New()
	for _, path := range paths {
		files := []string{path}
		if info, err := os.Stat(path); err == nil && info.IsDir() {
			if files, err = List(path); err != nil {
				return nil, err
			}
			if len(files) == 0 {
				return nil, fmt.Errorf("%s has no .json file", path)
			}
		}
		for _, name := range files {
			p, err := ReadFile(name)
			if err != nil {
				return nil, err
			}
			if sum.Add(p); len(sum.Pools) > maxPools {
				return nil, fmt.Errorf("with %s there are more than %d pools", name, maxPools)
			}
		}
	}
	return sum, nil
}

// List returns the profiles in a directory.
func List(dir string) (files []string, err error) {
	entries, err := os.ReadDir(dir)
	for _, e := range entries {
		if strings.HasSuffix(e.Name(), ".json") {
			files = append(files, filepath.Join(dir, e.Name()))
		}
	}
	return files, err
}

// ReadFile reads one file, and keeps its pools in their order.
func ReadFile(name string) (*Profile, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, err
	}
	defer f.Close() //nolint:errcheck // it was only read
	p, err := Decode(f)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	return p, nil
}

// Decode reads one profile, and checks that it makes sense.
func Decode(r io.Reader) (*Profile, error) {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	data, err := io.ReadAll(io.LimitReader(text, maxFileBytes+1))
	switch {
	case err != nil:
		return nil, err
	case len(data) > maxFileBytes:
		return nil, fmt.Errorf("larger than a profile may be, %d MiB", maxFileBytes>>20)
	case len(bytes.TrimSpace(data)) == 0:
		return nil, errors.New("the file is empty")
	case bytes.Count(data, []byte(",")) > maxValues:
		return nil, fmt.Errorf("more than the %d values that a profile may have", maxValues)
	}

	// The version comes first: in a later one, anything else may have changed.
	var head struct{ Version *int }
	if err := json.Unmarshal(data, &head); err != nil {
		return nil, damaged(data, err)
	}
	switch {
	case head.Version == nil || *head.Version < 1:
		return nil, errors.New(`not a profile: it has no "version" of 1 or more`)
	case *head.Version > Version:
		return nil, fmt.Errorf("version %d is newer than this repool, which reads version %d: upgrade it", *head.Version, Version)
	}

	var lengths struct{ Pools, Faults, Notes []struct{} } // which take no memory
	if err := json.Unmarshal(data, &lengths); err != nil {
		return nil, damaged(data, err)
	}
	switch {
	case lengths.Pools == nil:
		return nil, errors.New(`not a profile: it has no "pools"`)
	case len(lengths.Pools) > maxPools || max(len(lengths.Faults), len(lengths.Notes)) > maxFaults:
		return nil, fmt.Errorf("more than %d pools or %d faults", maxPools, maxFaults)
	}

	p := new(Profile)
	if err := json.Unmarshal(data, p); err != nil {
		return nil, damaged(data, err)
	}
	if err := p.validate(); err != nil {
		return nil, fmt.Errorf("damaged: %w", err)
	}
	return p, nil
}

func damaged(data []byte, err error) error {
	line := func(offset int64) int { return 1 + bytes.Count(data[:min(offset, int64(len(data)))], []byte("\n")) }
	if bad, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if bad.Field == "" {
			return fmt.Errorf("not a profile: it is a JSON %s", bad.Value)
		}
		return fmt.Errorf("damaged at line %d: %q cannot be a JSON %s", line(bad.Offset), strings.ToLower(bad.Field), bad.Value)
	}
	if bad, ok := errors.AsType[*json.SyntaxError](err); ok {
		return fmt.Errorf("damaged, or not JSON: line %d: %w", line(bad.Offset), err)
	}
	return err
}

func (p *Profile) validate() error {
	for i, pool := range p.Pools {
		if pool == nil || pool.Name == "" {
			return fmt.Errorf("pool %d has no name", i+1)
		}
		if err := pool.validate(); err != nil {
			return fmt.Errorf("pool %q: %w", pool.Name, err)
		}
	}
	for i, f := range p.Faults {
		if f == nil || f.Kind != DoublePut && f.Kind != UseAfterPut {
			return fmt.Errorf("fault %d is neither %s nor %s", i+1, DoublePut, UseAfterPut)
		}
		if err := inRange(f.Count); err != nil {
			return fmt.Errorf("fault %d: %w", i+1, err)
		}
	}
	for i, n := range p.Notes {
		if n == nil || inRange(n.Count) != nil {
			return fmt.Errorf("note %d has no count from 0 to 2^53", i+1)
		}
	}
	var usages []Usage
	if p.Usage != nil {
		usages = append(usages, *p.Usage)
	}
	if c := p.Comparison; c != nil {
		if len(c.On) != len(c.Off) || len(c.On) < 2 {
			return errors.New("the comparison needs two or more rounds, as many on as off")
		}
		usages = slices.Concat(usages, c.On, c.Off)
	}
	counts := []int64{p.Processes}
	for _, u := range usages {
		counts = append(counts, u.Nanoseconds, u.Bytes, u.Allocations, u.Collections)
	}
	return inRange(counts...)
}

func (p *Pool) validate() error {
	if len(p.Sizes) > maxBuckets {
		return fmt.Errorf("more than %d sizes", maxBuckets)
	}
	counts := []int64{p.Pools, p.Gets, p.Puts, p.Misses, p.Lost, p.PeakInUse, p.PeakIdle, p.BoxedPuts, p.OversizedPuts, p.NewBytes}
	counts = append(counts, p.Uses.Count, p.Uses.Bytes, p.Uses.UncertainBytes, p.KeptAlive.Bytes)
	for _, b := range p.Sizes {
		counts = append(counts, b.Bytes, b.Count)
	}
	for _, s := range p.MissStacks {
		counts = append(counts, s.Misses)
	}
	if err := inRange(counts...); err != nil {
		return err
	}
	if p.Misses > p.Gets {
		return fmt.Errorf("%d misses of only %d Gets", p.Misses, p.Gets)
	}
	return nil
}

func inRange(counts ...int64) error {
	for _, n := range counts {
		if n < 0 || n > MaxCount {
			return fmt.Errorf("a count of %d is not from 0 to 2^53", n)
		}
	}
	return nil
}
