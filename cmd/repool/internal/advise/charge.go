package advise

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/locate"
)

// A subject is the piece of source that a sample is charged to.
type subject struct {
	locate.Place
	kind    kind
	node    ast.Node // nil if only the line is known
	missing bool     // the source does not have it
}

type kind int

const (
	direct  kind = iota // it allocates by itself
	library             // a call into other code
	codec               // the call that makes a compressor, or encodes a PNG
	buffer              // the name of a local bytes.Buffer
	readAll
	copying
)

type subjectKey struct {
	kind     kind
	node     ast.Node
	function string
	line     int
}

func (s subject) key() subjectKey {
	if s.node != nil {
		return subjectKey{kind: s.kind, node: s.node}
	}
	if s.File != nil && !s.missing {
		return subjectKey{s.kind, s.Func, "", s.Line}
	}
	return subjectKey{s.kind, nil, s.Frame.Function, s.Frame.Line}
}

func (a *advisor) position(s subject) Position {
	switch {
	case s.File == nil:
		return Position{s.Frame.Function, s.Frame.File, s.Frame.Line}
	case s.missing:
		return Position{s.Frame.Function, s.File.Name, a.Line(s.Func.Pos())}
	case s.node != nil:
		return Position{s.Frame.Function, s.File.Name, a.Line(s.node.Pos())}
	}
	return Position{s.Frame.Function, s.File.Name, s.Line}
}

// charge returns the tally of each site, largest first.
func (a *advisor) charge(samples []allocs.Sample) []*tally {
	var sites tallies
	for _, sample := range samples {
		var stack []locate.Place
		for _, frame := range sample.Stack {
			if !locate.IsWrapper(frame) && (len(stack) > 0 || !isRuntime(frame)) {
				stack = append(stack, a.Find(frame))
			}
		}
		if len(stack) == 0 {
			stack = []locate.Place{{Frame: allocs.Frame{Function: "runtime"}}}
		}
		s, at := a.subjectOf(stack, sample.Size)
		c := charge{Sample: sample, inner: stack[:at], outer: stack[at:]}
		user := slices.IndexFunc(c.outer, func(p locate.Place) bool { return p.Owner == locate.User })
		if s.Owner == locate.Dependency && user > 0 {
			at += user
			c = charge{sample, stack[:at], stack[at:], new(s)}
			s = a.callAt(stack[at], stack[at-1].Frame)
		}
		sites.add(s, c)
	}
	return largestFirst(sites.all)
}

func isRuntime(frame allocs.Frame) bool {
	return frame.Package() == "runtime" || strings.HasPrefix(frame.Package(), "internal/runtime/")
}

// subjectOf returns what causes an allocation, outside the standard library if it
// can, and the index of the frame that it belongs to.
func (a *advisor) subjectOf(stack []locate.Place, size int64) (s subject, at int) {
	defer func() {
		if recover() != nil { // it costs this sample its place, and not the report
			s, at = subject{Place: stack[0], missing: true}, 0
		}
	}()
	if s, at, ok := a.resettableOf(stack); ok {
		return s, at
	}
	first := slices.IndexFunc(stack, func(p locate.Place) bool { return p.Owner != locate.Standard })
	if first <= 0 {
		s := subject{Place: stack[0], kind: direct, missing: true}
		if s.File != nil {
			node, found := a.Allocation(s.Place, size)
			s.node, s.missing = node, !found
		}
		return s, 0
	}
	if s, at, ok := a.codecOf(stack, first); ok {
		return s, at
	}
	if s, at, ok := a.bufferOf(stack); ok {
		return s, at
	}
	s = a.callAt(stack[first], stack[first-1].Frame)
	if call, ok := s.node.(*ast.CallExpr); ok {
		// It must be io's own memory, and not that of a reader or writer beneath.
		isOwn := !slices.ContainsFunc(stack[:first], func(p locate.Place) bool { return p.Frame.Package() != "io" && p.Frame.Package() != "io/ioutil" })
		switch callee := s.File.Callee(call); {
		case isOwn && (callee == "io.ReadAll" || callee == "io/ioutil.ReadAll"):
			s.kind = readAll
		case strings.HasPrefix(callee, "io.Copy") && stack[0].Frame.Function == "io.copyBuffer" && (isOwn || copiesFile(stack[:first])):
			s.kind = copying
		}
	}
	return s, first
}

// copiesFile reports whether an os.File passed a copy back to package io, as it does
// when the other end is only a reader or a writer. poolio.Copy avoids that.
func copiesFile(stack []locate.Place) bool {
	return !slices.ContainsFunc(stack, func(p locate.Place) bool { return p.Frame.Package() != "io" && p.Frame.Package() != "os" })
}

// callAt returns the call at p that leads to callee.
func (a *advisor) callAt(p locate.Place, callee allocs.Frame) subject {
	s := subject{Place: p, kind: library, missing: true}
	if p.File != nil {
		call, found := a.Call(p, callee)
		if s.missing = !found; call != nil {
			s.node = call
		}
	}
	return s
}
