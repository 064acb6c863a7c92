// Package flow follows pooled values along the paths of each function.
//
// A function is run symbolically, one path at a time (explore.go), on a model
// of memory in which every value and every variable is a node (node.go).
// Deferred calls and closures run when they would, and a path remembers the
// conditions it has assumed, so each [Fault] comes from one consistent path.
//
// Other calls are not entered. Each function leaves a [Summary] instead, which
// is a fact for other packages. That is how wrappers and aliases are known:
// nothing here lists Buffer.Bytes or bufio.NewWriter. Package contract has the
// few functions whose code does not show what they do.
//
// A path keeps a history, from which each fault is judged as sure or not (doubt.go).
//
// When a function has too many paths, the rest are skipped, and bugs on them
// are missed.
package flow

import (
	"go/token"
	"go/types"
	"reflect"

	"golang.org/x/tools/go/analysis"
	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
)

// Analyzer yields a package's [Result].
var Analyzer = &analysis.Analyzer{
	Name:       "poolflow",
	Doc:        "follow pooled values through each function",
	Requires:   []*analysis.Analyzer{pools.Analyzer},
	ResultType: reflect.TypeFor[*Result](),
	FactTypes:  []analysis.Fact{new(Summary), new(handlerFact)},
	Run:        run,
}

// A Result is what was seen on the paths of one package.
// The same event may be listed for several paths.
type Result struct {
	Faults     []Fault
	StaleReads []StaleRead
	PutStates  []PutState

	pass      *analysis.Pass
	inv       *pools.Inventory
	summaries map[*ssa.Function]*Summary
	terms     map[*types.Func]terms
	reuses    map[handlerCall]bool // whether the context is given back on every path
}

// A Fault is something done to a value that is also given to its pool.
type Fault struct {
	Act    Act
	Pos    token.Pos
	Put    Put
	Again  Put // for PutAgain
	Result int // for Returned: which result
	Doubt  Doubt

	// AfterGet says that a Get lies between the Put and the fault.
	AfterGet bool

	// AfterUse says that the path has a Used fault for this Put already.
	AfterUse bool
}

// An Act is a way to hold on to a value.
type Act uint8

const (
	Used Act = iota
	PutAgain
	Returned
	Stored
	Sent
	Spawned     // given to a goroutine
	Requested   // sent as the body of an HTTP request
	Responded   // made the body of a response that is written later
	ClosedAgain // put by each call of a Close method
)

// A Put is a call that gives a value back, itself or through others.
type Put struct {
	Pos   token.Pos
	Defer *ssa.Defer   // the statement that made it run, if it was deferred
	Owner types.Object // the function that is called, or else the pool; may be nil

	// Framework is set in place of the rest if the caller of a handler does the Put.
	Framework string
}

func run(pass *analysis.Pass) (any, error) {
	r := &Result{
		pass:      pass,
		inv:       pass.ResultOf[pools.Analyzer].(*pools.Inventory),
		summaries: map[*ssa.Function]*Summary{},
		terms:     map[*types.Func]terms{},
		reuses:    map[handlerCall]bool{},
	}
	for _, fn := range r.inv.Funcs {
		summary := r.summarize(fn)
		if obj, ok := fn.Object().(*types.Func); ok && obj.Exported() && summary != nil {
			pass.ExportObjectFact(obj, summary)
		}
	}
	r.exportHandlers()
	for _, fn := range r.inv.Funcs {
		if h := r.handlerOf(fn); h != nil {
			explore(r, fn, h)
		}
	}
	return r, nil
}

// SummaryOf returns the summary of fn, or nil if nothing is known of it.
func (r *Result) SummaryOf(fn *ssa.Function) *Summary { return r.summaries[generic(fn)] }

// summarize explores fn the first time it is asked for. A function that is
// being explored has no summary yet, so recursion is an unknown call.
func (r *Result) summarize(fn *ssa.Function) *Summary {
	fn = generic(fn)
	summary, known := r.summaries[fn]
	if known {
		return summary
	}
	r.summaries[fn] = nil
	if obj := fn.Object(); obj != nil && obj.Pkg() != r.pass.Pkg && fn.Blocks == nil {
		if fact := new(Summary); r.pass.ImportObjectFact(obj, fact) {
			summary = fact
		}
	} else if fn.Blocks != nil {
		summary = explore(r, fn, nil)
	}
	r.summaries[fn] = summary
	return summary
}

func generic(fn *ssa.Function) *ssa.Function {
	if origin := fn.Origin(); origin != nil {
		return origin
	}
	return fn
}
