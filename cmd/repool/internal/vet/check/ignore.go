package check

import (
	"go/ast"
	"go/token"
	"strings"
)

// ignoreDirective, followed by a kind and a reason, silences that kind on its
// own line or, if it stands alone, on the line after its comment group.
const ignoreDirective = "//repool:ignore"

type line struct {
	file   string
	number int
}

func (c *checker) lineOf(pos token.Pos) line {
	at := c.Fset.Position(pos)
	return line{at.Filename, at.Line}
}

// findIgnores maps each line on which this kind is ignored to whether the
// directive gives a reason.
func (c *checker) findIgnores() map[line]bool {
	ignores := map[line]bool{}
	for _, file := range c.Files {
		for _, group := range file.Comments {
			for _, comment := range group.List {
				words := strings.Fields(comment.Text)
				if len(words) < 2 || words[0] != ignoreDirective || words[1] != c.kind {
					continue
				}
				target := c.lineOf(comment.Pos())
				if !c.followsCode(file, comment) {
					target = c.lineOf(group.End())
					target.number++
				}
				ignores[target] = len(words) > 2 && words[2] != "//"
			}
		}
	}
	return ignores
}

func (c *checker) followsCode(file *ast.File, comment *ast.Comment) bool {
	tokens := c.Fset.File(comment.Pos())
	start := tokens.LineStart(tokens.PositionFor(comment.Pos(), false).Line)
	onLine := func(pos token.Pos) bool { return start <= pos && pos <= comment.Pos() }
	found := false
	ast.Inspect(file, func(n ast.Node) bool {
		if _, isComment := n.(*ast.CommentGroup); n == nil || isComment || n.End() < start || n.Pos() > comment.Pos() {
			return false
		}
		found = found || onLine(n.Pos()) || onLine(n.End())
		return !found
	})
	return found
}
