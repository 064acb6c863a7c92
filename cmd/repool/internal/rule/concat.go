package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// concat builds a string with a Builder, where a loop adds to it and does not read it.
//
//	                                 var textBuilder strings.Builder
//	for _, w := range words {        for _, w := range words {
//	    text += w + " "         →        textBuilder.WriteString(w)
//	                                     textBuilder.WriteString(" ")
//	}                                }
//	                                 text += textBuilder.String()
func concat(s *Site) *Candidate {
	stmt, at, ok := source.Enclosing[*ast.AssignStmt](s.Node)
	if !ok || stmt.Tok != token.ADD_ASSIGN || !inSameFunction(s.Node, at) || !isString(at.At(stmt.Lhs[0]).Type()) || s.Node != at && !is[*ast.BinaryExpr](s.Node.Node()) {
		return nil
	}
	return &Candidate{
		Cure: "strings.Builder", Saves: 0.8, Advice: "Each += copies the whole string. A strings.Builder does not.",
		Fix: func() (source.Change, error) {
			change, err := source.Change{}, errors.New("it is not a local variable that a loop adds to")
			v := variableOf(at.At(stmt.Lhs[0]))
			// The outermost loop that can have the Builder saves most.
			for loop, _, ok := loopAround(at); ok && v != nil && v.Pos() < loop.Node().Pos(); loop, _, ok = loopAround(loop.Parent()) {
				e := s.edit()
				if outer := e.buildIn(loop, v); outer == nil {
					change, err = *e.Change, nil
				} else if err != nil {
					err = outer
				}
			}
			return change, err
		},
	}
}

func isString(t types.Type) bool { return types.Identical(t, types.Typ[types.String]) }

func (e editor) buildIn(loop source.Node, v *types.Var) error {
	function, _ := loop.Function()
	declared := loop.File.NodeAt(v.Pos())
	start, hasStart := startOf(loop)
	leavesOutward := has(loop, func(branch *ast.BranchStmt) bool {
		return branch.Label != nil && loop.At(branch.Label).Object().Pos() < start
	})
	isSeenElsewhere := func(use source.Node) bool {
		_, field, _ := use.Up()
		return !inSameFunction(use, loop) || field == edge.UnaryExpr_X
	}
	if !hasStart || leavesOutward || !inSameFunction(declared, loop) || slices.ContainsFunc(usesOf(v, function), isSeenElsewhere) ||
		v.Kind() == types.ResultVar && (has(function, always[*ast.DeferStmt]) || has(loop, func(exit *ast.ReturnStmt) bool { return exit.Results == nil })) {
		return errors.New("it may be read before the loop has ended")
	}
	if endless, ok := source.Is[*ast.ForStmt](loop); ok && endless.Cond == nil && !has(loop, func(branch *ast.BranchStmt) bool { return branch.Tok == token.BREAK }) {
		return errors.New("nothing follows its loop")
	}
	name := e.localFor(loop, v.Name()+"Builder")
	for _, use := range usesOf(v, loop) {
		parent, field, _ := use.Up()
		stmt, _ := source.Is[*ast.AssignStmt](parent)
		if field != edge.AssignStmt_Lhs || stmt.Tok != token.ADD_ASSIGN || parent.ParentEdgeIndex() < 0 || e.HasComment(stmt.Pos(), stmt.End()) {
			return fmt.Errorf("the loop also reads it (%s)", use)
		}
		var lines []string
		for _, part := range partsOf(parent.At(stmt.Rhs[0])) {
			if call, ok := callOf(part, "fmt.Sprintf"); ok && is[*ast.SelectorExpr](call.Fun) {
				lines = append(lines, e.Text(call.Fun.(*ast.SelectorExpr).X)+".Fprintf(&"+name+", "+e.Between(call.Lparen+1, call.End()))
			} else {
				lines = append(lines, name+".WriteString("+part.Text()+")")
			}
		}
		e.ReplaceNode(stmt, strings.Join(lines, "\n"))
	}
	e.insertBefore(start, fmt.Sprintf("var %s %sBuilder", name, e.Import(start, "strings")))
	e.AddLines(loop.Node().End(), v.Name()+" += "+name+".String()")
	return nil
}

// partsOf returns the operands of a sum of strings. A variable beside a call stays in one part
// with it, since the compiler may read the variable after the call.
func partsOf(sum source.Node) []source.Node {
	binary, ok := source.Is[*ast.BinaryExpr](sum)
	mayChangeOthers := has(sum, func(call *ast.CallExpr) bool {
		pkg, _, _ := strings.Cut(sum.File.Callee(call), ".")
		return !sum.At(call.Fun).IsType() && pkg != "len" && pkg != "strconv"
	})
	if !ok || mayChangeOthers || sum.Info().Types[binary].Value != nil {
		return []source.Node{sum}
	}
	return append(partsOf(sum.At(binary.X)), partsOf(sum.At(binary.Y))...)
}
