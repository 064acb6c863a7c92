package rule

import (
	"errors"
	"go/ast"
	"go/token"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/astutil"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// A local is a statement of its own that gives one local variable its value.
type local struct {
	stmt     ast.Stmt
	name     *ast.Ident
	variable *types.Var
	declares bool
	typ      ast.Expr // as it is written, or nil
	value    ast.Expr // or nil

	rest   []ast.Stmt // of its block, from stmt on
	around []ast.Node // innermost first
}

// localAt returns the statement in which n is the name or the whole value, or nil.
func localAt(f *source.File, n ast.Expr) *local {
	around, _ := astutil.PathEnclosingInterval(f.File, n.Pos(), n.End())
	at := slices.IndexFunc(around, func(n ast.Node) bool { _, ok := n.(ast.Stmt); return ok })
	if at < 0 {
		return nil
	}
	l := &local{stmt: around[at].(ast.Stmt), around: around[at+1:]}
	switch stmt := l.stmt.(type) {
	case *ast.AssignStmt:
		if len(stmt.Lhs) == 1 {
			l.name, _ = stmt.Lhs[0].(*ast.Ident)
			l.value, l.declares = stmt.Rhs[0], stmt.Tok == token.DEFINE
		}
	case *ast.DeclStmt:
		if decl := stmt.Decl.(*ast.GenDecl); !decl.Lparen.IsValid() && decl.Tok == token.VAR {
			if spec := decl.Specs[0].(*ast.ValueSpec); len(spec.Names) == 1 {
				l.name, l.typ, l.declares = spec.Names[0], spec.Type, true
				if spec.Values != nil {
					l.value = spec.Values[0]
				}
			}
		}
	}
	block := statementsOf(l.around[0])
	if at = slices.Index(block, l.stmt); at < 0 || l.name == nil || l.name.Name == "_" || n != l.value && n != l.name {
		return nil
	}
	l.rest = block[at:]
	if l.variable, _ = f.Pkg.TypesInfo.ObjectOf(l.name).(*types.Var); l.variable == nil || l.variable.Parent() == f.Pkg.Types.Scope() {
		return nil
	}
	return l
}

func statementsOf(n ast.Node) []ast.Stmt {
	switch n := n.(type) {
	case *ast.BlockStmt:
		return n.List
	case *ast.CaseClause:
		return n.Body
	case *ast.CommClause:
		return n.Body
	}
	return nil
}

// decl returns the declaration of the package that has the statement.
func (l *local) decl() ast.Node { return l.around[len(l.around)-2] }

// releaseEachTurn adds a statement wherever a loop's turn is done with l. A defer
// there would hold the memory of every turn. A way out that has no release, such
// as a return, only makes garbage.
func (e editor) releaseEachTurn(rest []ast.Stmt, memory lifetime.Fate, release string, canRelease func(token.Pos) bool) error {
	last := rest[len(rest)-1]
	if !memory.DiesWithin(rest, e.Pkg.TypesInfo) {
		return errOutlivesTurn
	}
	released := false
	for _, stmt := range rest {
		ast.Inspect(stmt, func(n ast.Node) bool {
			switch n := n.(type) {
			case *ast.ForStmt, *ast.RangeStmt, *ast.FuncLit:
				return false
			case *ast.BranchStmt:
				if n.Tok == token.CONTINUE && n.Label == nil && canRelease(n.Pos()) {
					e.Replace(n.Pos(), n.Pos(), release+"\n")
					released = true
				}
			}
			return true
		})
	}
	switch last.(type) {
	case *ast.BranchStmt, *ast.ReturnStmt:
	default:
		e.AddLines(last.End(), release)
		released = true
	}
	if !released {
		return errors.New("it is made in a loop, which has no one place where a turn ends")
	}
	return nil
}

var errOutlivesTurn = errors.New("it is made in a loop, and may be used after its turn")

// releaseVariable is releaseEachTurn for the memory of l, by a statement that names it.
func (e editor) releaseVariable(l *local, memory lifetime.Fate, release string) error {
	if !l.declares {
		return errOutlivesTurn
	}
	return e.releaseEachTurn(l.rest, memory, release, func(pos token.Pos) bool { return e.Lookup(l.name.Name, pos) == l.variable })
}
