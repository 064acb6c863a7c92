package rewrite

import (
	"go/ast"
	"go/token"
	"strings"

	"golang.org/x/tools/go/ast/edge"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// braced writes the inside of a literal.
func braced(all []setting) string {
	if len(all) == 1 && !strings.Contains(all[0].value, "\n") {
		return "{" + all[0].field + ": " + all[0].value + "}"
	}
	return "{" + keyLines(all) + "\n}"
}

func keyLines(all []setting) (text string) {
	for _, s := range all {
		text += "\n\t" + s.field + ": " + strings.ReplaceAll(s.value, "\n", "\n\t") + ","
	}
	return text
}

// addKeys adds fields to a literal: first in a pool, and last in a struct that has one.
func (p *planner) addKeys(n node, all []setting) {
	literal, ok := source.Is[*ast.CompositeLit](n)
	if !ok {
		p.replaceNew(n, all)
		return
	}
	line := func(pos token.Pos) int { return n.File.Program.Fset.PositionFor(pos, false).Line }
	inside, isPool := literal.Lbrace+1, find.IsPool(source.Deref(n.Type()))
	first, last := literal.Rbrace, inside // of the elements
	if len(literal.Elts) > 0 {
		first, last = literal.Elts[0].Pos(), literal.Elts[len(literal.Elts)-1].End()
	}
	switch {
	case !isPool && line(literal.Rbrace) > line(last):
		p.insert(n, literal.Rbrace, keyLines(all)[1:]+"\n")
	case line(first) > line(inside):
		p.insert(n, n.File.LineEnd(inside), keyLines(all))
	case isPool && len(all) == 1 && len(literal.Elts) == 0:
		p.insert(n, inside, all[0].field+": "+all[0].value)
	case isPool && len(all) == 1:
		p.insert(n, inside, all[0].field+": "+all[0].value+", ")
	default: // each element gets a line
		previous := inside
		if isPool {
			p.insert(n, inside, keyLines(all))
		}
		for _, element := range literal.Elts {
			if line(element.Pos()) == line(previous) {
				p.insert(n, element.Pos(), "\n\t")
			}
			previous = element.End()
		}
		if len(literal.Elts) > 0 && !strings.Contains(n.File.Between(last, literal.Rbrace), ",") {
			p.insert(n, last, ",")
		}
		if !isPool {
			p.insert(n, literal.Rbrace, keyLines(all))
		}
		if line(literal.Rbrace) == line(last) {
			p.insert(n, literal.Rbrace, "\n")
		}
	}
}

// replaceNew turns a call of new into a literal with these fields.
func (p *planner) replaceNew(n node, all []setting) {
	call, open, closing := n.Node().(*ast.CallExpr), "&", "}"
	if _, field, _ := n.Up(); field == edge.SelectorExpr_X || isInHeader(n) {
		open, closing = "(&", "})"
	}
	p.edit(n, call.Pos(), call.Args[0].Pos(), open)
	p.edit(n, call.Args[0].End(), call.Rparen, "{")
	p.insert(n, call.Rparen, keyLines(all))
	p.edit(n, call.Rparen, call.End(), "\n"+closing)
}

// isInHeader reports whether the brace of a literal at n would be taken for that of a block.
func isInHeader(n node) bool {
	for outer := range n.Around() {
		switch outer.Node().(type) {
		case *ast.BlockStmt, *ast.CaseClause, *ast.ParenExpr:
			return false
		case *ast.IfStmt, *ast.ForStmt, *ast.RangeStmt, *ast.SwitchStmt, *ast.TypeSwitchStmt:
			return true
		}
	}
	return false
}
