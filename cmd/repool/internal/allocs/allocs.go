// Package allocs reads Go's allocation profiles, from files and from servers, and what CPU
// profiles say of their cost.
package allocs

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"hash/maphash"
	"io"
	"iter"
	"net/http"
	"net/url"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/google/pprof/profile"
)

// A server answers ?seconds=N only after that time.
const fetchPatience = 10 * time.Minute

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

// Read returns the allocation profile in a file, or at a URL.
func Read(ctx context.Context, source string) (*profile.Profile, error) {
	return read(ctx, source, func(p *profile.Profile) error {
		space := column(p, "alloc_space")
		switch {
		case space < 0 || column(p, "alloc_objects") < 0:
			return errors.New("the profile is not of allocation. Take it from /debug/pprof/allocs or heap, or with -memprofile")
		case p.DurationNanos > 0 && !slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool { return s.Value[space] > 0 }):
			return errors.New("the profile is empty. Go counts allocations at each collection, and probably none ran in those seconds. Give more seconds, or leave ?seconds out")
		}
		return nil
	})
}

// read returns a profile that check accepts. An error names the source.
func read(ctx context.Context, source string, check func(*profile.Profile) error) (*profile.Profile, error) {
	p, err := decode(ctx, source)
	if err == nil {
		err = check(p)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", Name(source), err)
	}
	return p, nil
}

func decode(ctx context.Context, source string) (*profile.Profile, error) {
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
		if data, err = readAll(z); errors.Is(err, errTooLong) {
			return nil, err
		} else if err != nil {
			return nil, fmt.Errorf("damaged: %w", err)
		}
	}
	if bytes.HasPrefix(data, []byte("heap profile:")) {
		return nil, errors.New("the profile has no function names. Take it without ?debug=1")
	}
	if err := checkParts(data); err != nil {
		return nil, err
	}
	p, err := profile.ParseUncompressed(data)
	if err == nil {
		err = p.CheckValid()
	}
	switch {
	case err != nil:
		return nil, fmt.Errorf("not a pprof profile: %w", err)
	case len(p.Sample) > 0 && len(p.Function) == 0:
		return nil, errors.New("the profile has no function names")
	}
	return p, checkFrames(p)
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

// Functions yields those on the stack of a sample, innermost first.
func Functions(s *profile.Sample) iter.Seq[*profile.Function] {
	return func(yield func(*profile.Function) bool) {
		for _, location := range s.Location {
			for _, line := range location.Line {
				if line.Function != nil && !yield(line.Function) {
					return
				}
			}
		}
	}
}

// Samples returns the samples of a profile that Read has accepted.
func Samples(p *profile.Profile) (all []Sample) {
	space, objects, live := column(p, "alloc_space"), column(p, "alloc_objects"), column(p, "inuse_space")
	// Before the first collection, Go counts all that was ever allocated as in use.
	if live >= 0 && !slices.ContainsFunc(p.Sample, func(s *profile.Sample) bool { return s.Value[live] != s.Value[space] }) {
		live = -1
	}
	functions := map[*profile.Function]Frame{}
	names := map[string]string{} // many functions may share one long name
	for _, f := range p.Function {
		if _, ok := names[f.Name]; !ok {
			names[f.Name] = withoutTypeArguments(f.Name)
		}
		functions[f] = Frame{Function: names[f.Name], File: f.Filename, StartLine: int(f.StartLine)}
	}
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
		sample.Stack = make([]Frame, 0, depth(s))
		for _, location := range s.Location {
			for _, line := range location.Line {
				if frame, ok := functions[line.Function]; ok {
					frame.Line = int(line.Line)
					sample.Stack = append(sample.Stack, frame)
				}
			}
		}
		all = append(all, sample)
	}
	return all
}

// Sum adds up samples. Those of one stack and size become one, so that many profiles
// of a program take no more memory than the largest.
func Sum(samples []Sample) (sum []Sample, err error) {
	seed, frames := maphash.MakeSeed(), 0
	index := map[uint64]int{}
	for _, s := range samples {
		var h maphash.Hash
		h.SetSeed(seed)
		maphash.WriteComparable(&h, s.Size)
		for _, frame := range s.Stack {
			maphash.WriteComparable(&h, frame)
		}
		if i, ok := index[h.Sum64()]; ok && sum[i].Size == s.Size && slices.Equal(sum[i].Stack, s.Stack) {
			to := &sum[i]
			to.Bytes, to.Objects, to.Live, to.Seen = to.Bytes+s.Bytes, to.Objects+s.Objects, to.Live+s.Live, to.Seen+s.Seen
			continue
		}
		index[h.Sum64()], sum, frames = len(sum), append(sum, s), frames+len(s.Stack)
	}
	if frames > maxFrames {
		return nil, errTooManyFrames
	}
	return sum, nil
}
