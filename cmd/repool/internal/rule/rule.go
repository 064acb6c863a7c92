// Package rule has the rewrites that cut a program's allocation: one to a file, and one
// line in [All]. A rule gives up, and says why, unless package lifetime proves that the
// program behaves as before. Patch and advice come from the same place, so they agree.
package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"path/filepath"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A Rule is one kind of rewrite.
type Rule struct {
	Name  string
	Match func(*Site) *Candidate // nil unless the site is of this kind
}

// All has the rules. Where several match, an earlier one is the better cure.
var All = []Rule{
	// These add no dependency.
	{"build-once", buildOnce},
	{"per-turn", perTurn},
	{"presize-slice", presizeSlice},
	{"presize-map", presizeMap},
	{"concat", concat},
	{"sprintf", sprintf},

	{"compressor", compressor},
	{"zip", zipWriter},
	{"resettable", resettable},
	{"read-all", readAll},
	{"copy", copying},
	{"copy-buffer", copyBuffer},
	{"buffer", buffer},
	{"lent-buffer", lentBuffer},
	{"field-buffer", fieldBuffer},
	{"scratch", scratch},
	{"lent-slice", lentSlice},
	{"large", large},
	{"grow-field", growField},
}

// SmallBytes is the size below which a Get, a Put and the clearing cost about what they save.
const SmallBytes = 512

// A Site is a piece of syntax that allocates, and what a profile says of it.
type Site struct {
	source.Node
	*Build

	PerCall int64 // bytes
	OneSize bool  // nearly all the bytes are in values of one size
	Beneath bool  // it is a call, and what allocates is something that it was given
	IsMinor bool  // its values are too small or too few for a pool to pay
	Callers []Chain
}

// A Chain is calls that lead to a site's function, innermost first, and their share of its bytes.
type Chain struct {
	Calls []source.Node
	Share float64
}

// A Candidate is what a rule would do about a site.
type Candidate struct {
	Cure   string  // a few words
	Advice string  // what the cost is, and how the cure removes it
	ByHand string  // how to make the change if Fix cannot, where Advice does not say
	Saves  float64 // the share of the site's garbage that would go

	Pools      bool // the cure is a pool, which pays only for large values
	IsFallback bool // it can do more than the rule before it, so its refusal explains more
	HasTwins   bool // it pays for any such site, so those in other branches of the function change too

	// Fix proves the change and returns it. The error is a clause that says, in the
	// user's words, what stands in the way. It may be an *Escapes.
	Fix func() (source.Change, error)
}

// A Build is a program that rules are applied to.
type Build struct {
	Lifetime *lifetime.Program
	Files    []*source.File

	NamesPools bool // its changes give each pool a Name, since nobody can add one by hand

	fset    *token.FileSet
	pools   []*slicePool      // that its changes declare
	names   map[naming]string // that its changes have given
	taken   map[string]bool   // those names, each after its package or function
	reaches map[reachKey]map[ast.Node]bool
	scopes  scopes
	owners  owners
}

// NewBuild returns the Build of loaded source, whose files are from [source.FilesOf].
func NewBuild(program *gocmd.Program, files []*source.File) *Build {
	return &Build{Lifetime: lifetime.New(program), Files: files, fset: program.Fset,
		names: map[naming]string{}, taken: map[string]bool{}, reaches: map[reachKey]map[ast.Node]bool{},
		scopes: scopes{map[*ast.FuncDecl][]loan{}, map[*ast.FuncDecl][]handOver{}, map[ast.Node]bool{}}}
}

// An Outcome is a Candidate that has been tried.
type Outcome struct {
	*Candidate
	Rule   string
	Change source.Change
	Err    error // why there is no Change
}

// Try returns the first rule that can change the site, or else the first that matches.
// It returns nil if none does.
func (s *Site) Try() *Outcome {
	o := s.best()
	function, ok := s.Function()
	if o == nil || o.Err != nil || !o.HasTwins || !ok {
		return o
	}
	for n := range function.Inside() {
		if twin := (&Site{Node: n, Build: s.Build}); n != s.value() && isCodec(n) {
			if other := twin.best(); other != nil && other.Err == nil {
				o.Change.Add(other.Change)
			}
		}
	}
	return o
}

// isCodec reports whether n makes a compressor or a decompressor.
func isCodec(n source.Node) bool {
	call, ok := source.Is[*ast.CallExpr](n)
	return ok && makesCodec(n.File.Callee(call))
}

func makesCodec(callee string) bool {
	row := contract.ResettableOf(callee)
	return row != nil && row.Module != "" || strings.HasPrefix(callee, "compress/")
}

func (s *Site) best() (first *Outcome) {
	for _, r := range All {
		o := s.try(r)
		if o != nil && o.Err == nil {
			return o
		}
		if first == nil || o != nil && o.IsFallback {
			first = o
		}
	}
	return first
}

func (s *Site) try(r Rule) (o *Outcome) {
	var err error
	defer func() {
		if o != nil {
			o.Err = err
		}
	}()
	defer recoverAs(&err)
	if c := r.Match(s); c != nil && (!c.Pools || !s.IsMinor) {
		o = &Outcome{Candidate: c, Rule: r.Name}
		if o.Change, err = c.Fix(); err == nil {
			err = s.checkEditable(o.Change)
		}
	}
	return o
}

// recoverAs turns a panic into a refusal, so that it costs one site and not the report.
func recoverAs(err *error) {
	if fault := recover(); fault != nil {
		*err = fmt.Errorf("repool failed on this code (%v)", fault)
	}
}

func (b *Build) checkEditable(c source.Change) error {
	for _, name := range c.Files() {
		for _, f := range b.Files {
			if f.Name != name {
				continue
			}
			if err := checkEditable(f); err != nil {
				return err
			}
		}
	}
	return nil
}

func checkEditable(f *source.File) error {
	if why := f.WhyNotEditable(); why != "" {
		return errors.New(filepath.Base(f.Name) + " " + why)
	}
	return nil
}

// Escapes is the error of a rule whose memory may outlive its place.
type Escapes struct {
	*lifetime.Escape
	clause string
}

func (e *Escapes) Error() string { return e.clause }

// escapes returns the error for a Fate that has an Escape, or nil. The subject is what escapes.
func (b *Build) escapes(subject string, fate lifetime.Fate) error {
	if fate.Escape == nil {
		return nil
	}
	return &Escapes{fate.Escape, subject + " " + fate.Escape.Explain(b.Where)}
}

// Where writes a position for a sentence.
func (b *Build) Where(pos token.Pos) string {
	at := b.fset.Position(pos)
	return fmt.Sprintf("%s:%d", filepath.Base(at.Filename), at.Line)
}

const poolio = source.Library + "/poolio"
