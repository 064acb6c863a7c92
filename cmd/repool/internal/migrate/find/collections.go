package find

import (
	"fmt"
	"go/ast"
	"go/token"
	"slices"

	"golang.org/x/tools/go/ast/edge"
)

// noteCollector notes code that may count on the collector to empty a pool. A
// repool.Pool lets its values go by time.
func (s *search) noteCollector(n node, call *ast.CallExpr) {
	switch calleeOf(n) {
	case "runtime.SetFinalizer", "runtime.AddCleanup", "weak.Make":
		if len(call.Args) > 0 {
			s.Finalized = append(s.Finalized, n.At(call.Args[0]))
		}
	case "runtime.GC", "runtime/debug.FreeOSMemory":
		s.collections = append(s.collections, n)
	}
}

// A drain is a place from which on two collections may have run. They empty a sync.Pool.
type drain struct {
	at   node
	from token.Pos
}

// findDrains looks for a collection that is in a loop, or is the second in its function. A
// call of a function that collects counts as one, or as two if that has a drain.
func (s *search) findDrains() (all []drain) {
	sites, weights := slices.Clone(s.collections), map[place]int{}
	weightOf := map[node]int{}
	for i := 0; i < len(sites); i++ { // it grows
		n, f := sites[i], functionOf(sites[i])
		function, _ := n.Function()
		weight := max(weightOf[n], 1)
		if weight == 2 || slices.ContainsFunc(sites, func(other node) bool {
			in, _ := other.Function()
			return in == function && other.Node().Pos() < n.Node().Pos()
		}) {
			all, weight = append(all, drain{n, n.Node().Pos()}), 2
		} else if loop := loopAround(n); loop != nil { // a Get inside it comes between the collections
			all, weight = append(all, drain{n, loop.End()}), 2
		}
		if f != (place{}) && weight > weights[f] {
			weights[f] = weight
			for _, caller := range s.references[f] {
				if call := callOf(caller); call.Valid() && call.ParentEdgeKind() != edge.GoStmt_Call {
					sites, weightOf[call] = append(sites, call), weight
				}
			}
		}
	}
	return all
}

// loopAround returns the innermost loop of n's function that n is in, or nil.
func loopAround(n node) ast.Node {
	for outer := range n.Around() {
		switch outer.Node().(type) {
		case *ast.ForStmt, *ast.RangeStmt:
			return outer.Node()
		case *ast.FuncLit:
			return nil
		}
	}
	return nil
}

// checkDrains blocks a group if a Get follows a drain, in the same function or in one that it
// calls. Tests collect to measure memory, so there only a direct call counts.
func (s *search) checkDrains(g *Group, drains []drain) {
	if len(drains) == 0 {
		return
	}
	getters := map[bool]map[place]bool{true: s.leadingTo(g.Gets, 0), false: s.leadingTo(g.Gets, anyNumber)}
	for _, d := range drains {
		function, ok := d.at.Function()
		if !ok {
			continue
		}
		for n := range function.Inside() {
			if n.Node().Pos() > d.from && (names(n, getters[n.File.IsTest()]) || slices.Contains(g.Gets, n)) {
				g.Obstacles = append(g.Obstacles, fmt.Sprintf("code may expect collections to empty it (%s). With repool, call Clear there", d.at))
				return
			}
		}
	}
}
