// Package allocs reads Go's allocation profiles, from files and from servers.
package allocs

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"

	"github.com/repool-go/repool/internal/lab/unit"
)

const (
	maxBytes = 256 << 20 // of a profile, unpacked

	// A server answers ?seconds=N only after that time.
	fetchPatience = 10 * time.Minute
)

// A Frame is one function on a stack. An inlined function has a frame too.
type Frame struct {
	Function, File  string // Function has no type arguments
	Line, StartLine int    // StartLine is the function's first, or 0 if it is not known
}

// A Sample is the estimated allocation of one stack, in one size.
type Sample struct {
	Stack          []Frame // innermost first
	Bytes, Objects int64
	Size           int64 // of each value
	Live           int64 // bytes that were still in use
	Seen           int64 // about how many allocations were really sampled
}

// IsURL reports whether a source names a server, and not a file.
func IsURL(source string) bool {
	return strings.HasPrefix(source, "http://") || strings.HasPrefix(source, "https://")
}

// Name returns a source without the password that it may have.
func Name(source string) string {
	if u, err := url.Parse(source); err == nil && IsURL(source) {
		return u.Redacted()
	}
	return source
}

// Read returns the profile in a file, or at a URL.
func Read(ctx context.Context, source string) (*profile.Profile, error) {
	p, err := read(ctx, source)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Name(source), err)
	}
	return p, nil
}

func read(ctx context.Context, source string) (*profile.Profile, error) {
	in, err := open(ctx, source)
	if err != nil {
		return nil, err
	}
	defer in.Close() //nolint:errcheck // it was only read
	data, err := readAll(in)
	if err != nil {
		return nil, err
	}
	if z, err := gzip.NewReader(bytes.NewReader(data)); err == nil { // pprof would unpack it with no limit
		if data, err = readAll(z); err != nil {
			return nil, fmt.Errorf("damaged: %w", err)
		}
	}
	p, err := profile.ParseData(data)
	switch {
	case err != nil:
		return nil, fmt.Errorf("not a pprof profile: %w", err)
	case len(p.Sample) > 0 && len(p.Function) == 0:
		return nil, errors.New("the profile has no function names. Take it without ?debug=1")
	case column(p, "alloc_space") < 0 || column(p, "alloc_objects") < 0:
		return nil, errors.New("the profile is not of allocation. Take it from /debug/pprof/allocs or heap, or with -memprofile")
	}
	return p, nil
}

func readAll(r io.Reader) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(r, maxBytes+1))
	if len(data) > maxBytes {
		return nil, fmt.Errorf("a profile may have at most %s", unit.Size(maxBytes))
	}
	return data, err
}

// open leaves the source's name out of its errors.
func open(ctx context.Context, source string) (io.ReadCloser, error) {
	if !IsURL(source) {
		f, err := os.Open(source)
		return f, errors.Unwrap(err)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, source, nil)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	reply, err := (&http.Client{Timeout: fetchPatience}).Do(request)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	if reply.StatusCode != http.StatusOK {
		return nil, errors.Join(errors.New("the server answered "+reply.Status), reply.Body.Close())
	}
	return reply.Body, nil
}

func column(p *profile.Profile, name string) int {
	return slices.IndexFunc(p.SampleType, func(t *profile.ValueType) bool { return t.Type == name })
}

// Samples returns the samples of a profile that Read has accepted.
func Samples(p *profile.Profile) (all []Sample) {
	space, objects, live := column(p, "alloc_space"), column(p, "alloc_objects"), column(p, "inuse_space")
	for _, s := range p.Sample {
		sample := Sample{Bytes: s.Value[space], Objects: s.Value[objects]}
		if sample.Bytes < 0 || sample.Objects < 0 {
			continue
		}
		if live >= 0 {
			sample.Live = max(s.Value[live], 0) // in a profile of some seconds, it is a change
		}
		sample.Size = sample.Bytes / max(sample.Objects, 1)
		if exact := s.NumLabel["bytes"]; len(exact) == 1 { // the counts are scaled and rounded
			sample.Size = exact[0]
		}
		sample.Seen = min(sample.Objects, sample.Bytes/max(p.Period, 1))
		for _, location := range s.Location {
			for _, line := range location.Line {
				if f := line.Function; f != nil {
					sample.Stack = append(sample.Stack, Frame{withoutTypeArguments(f.Name), f.Filename, int(line.Line), int(f.StartLine)})
				}
			}
		}
		all = append(all, sample)
	}
	return all
}
