package locate

import (
	"go/ast"
	"go/types"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/allocs"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// closureName matches what the compiler adds to a function's name for the code inside it.
var closureName = regexp.MustCompile(`\.(func|gowrap|deferwrap)\d+|-range\d+`)

// closureStep matches one step inward, where a nested literal may have only its number.
var closureStep = regexp.MustCompile(`(?:\.func|\.|-(range))(\d+)$`)

var wrapperName = regexp.MustCompile(`(\.(gowrap|deferwrap)\d+|-fm)$`)

// function returns the code in f that has the frame's name, or nil.
func (x *Index) function(f *source.File, frame allocs.Frame, name string) ast.Node {
	inFile := path.Base(frame.File) == filepath.Base(f.Name)
	if x.exact && inFile {
		return x.enclosing(f, frame)
	}
	if name == "init" || strings.HasPrefix(name, "init.") || strings.HasPrefix(name, "glob.") || strings.HasPrefix(name, "map.init.") {
		if inFile {
			return x.initializer(f, frame)
		}
		return nil
	}
	var steps [][]string
	for closureName.MatchString(name) {
		step := closureStep.FindStringSubmatch(name)
		if step == nil {
			break
		}
		steps, name = append(steps, step), strings.TrimSuffix(name, step[0])
	}
	for _, decl := range f.Decls {
		decl, ok := decl.(*ast.FuncDecl)
		if !ok || name != nameOf(decl) && (steps == nil || !inFile || !strings.HasSuffix(name, "."+nameOf(decl))) {
			continue
		}
		if steps == nil {
			return decl
		}
		return x.closure(f, decl, frame, steps)
	}
	return nil
}

// nameOf returns the name that a function has in a profile.
func nameOf(decl *ast.FuncDecl) string {
	if decl.Recv == nil || len(decl.Recv.List) == 0 {
		return decl.Name.Name
	}
	receiver, _, _ := strings.Cut(strings.Trim(types.ExprString(decl.Recv.List[0].Type), "()"), "[")
	if strings.HasPrefix(receiver, "*") {
		receiver = "(" + receiver + ")"
	}
	return receiver + "." + decl.Name.Name
}

// enclosing returns the code that has the frame's line, and starts at its start.
func (x *Index) enclosing(f *source.File, frame allocs.Frame) (found ast.Node) {
	for _, decl := range f.Decls {
		if x.Line(decl.Pos()) > frame.Line || x.Line(decl.End()) < frame.Line {
			continue
		}
		found = decl
		for n := range ast.Preorder(decl) {
			if isClosure(f, n) && x.Line(n.Pos()) == frame.StartLine && closureName.MatchString(frame.Function) {
				return n
			}
		}
	}
	return found
}

// initializer returns the init function, the variable or the literal in one of them
// that is nearest to the frame. Their names are only numbers, across the package.
func (x *Index) initializer(f *source.File, frame allocs.Frame) (found ast.Node) {
	wantsClosure := closureName.MatchString(frame.Function)
	distance := func(n ast.Node) int {
		if wantsClosure {
			return max(x.Line(n.Pos())-frame.StartLine, frame.StartLine-x.Line(n.Pos()))
		}
		return max(x.Line(n.Pos())-frame.Line, frame.Line-x.Line(n.End()), 0)
	}
	for _, decl := range f.Decls {
		if function, ok := decl.(*ast.FuncDecl); ok && nameOf(function) != "init" {
			continue
		}
		for n := range ast.Preorder(decl) {
			if (wantsClosure && isClosure(f, n) || !wantsClosure && n == decl) && (found == nil || distance(n) < distance(found)) {
				found = n
			}
		}
	}
	return found
}

// closure returns a literal or a loop in decl. The steps are innermost first.
func (x *Index) closure(f *source.File, decl *ast.FuncDecl, frame allocs.Frame, steps [][]string) ast.Node {
	var all []ast.Node
	for n := range ast.Preorder(decl) {
		if isClosure(f, n) {
			all = append(all, n)
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	found := ast.Node(decl)
	for _, step := range slices.Backward(steps) {
		number, _ := strconv.Atoi(step[2])
		if found = nthClosure(f, found, step[1] == "range", number); found == nil {
			break
		}
	}
	if found != nil {
		return found
	}
	// Inlining numbers closures anew.
	if i := slices.IndexFunc(all, func(n ast.Node) bool { return x.Line(n.Pos()) == frame.StartLine }); i >= 0 {
		return all[i]
	}
	return nil
}

// nthClosure counts the literals, or the loops, that are in outer and in no literal inside it.
func nthClosure(f *source.File, outer ast.Node, loop bool, number int) (found ast.Node) {
	ast.Inspect(outer, func(n ast.Node) bool {
		_, isLiteral := n.(*ast.FuncLit)
		if n != outer && isClosure(f, n) && isLiteral != loop {
			if number--; number == 0 {
				found = n
			}
		}
		return n == outer || !isLiteral
	})
	return found
}

// isClosure reports whether the compiler makes a function of n.
func isClosure(f *source.File, n ast.Node) bool {
	if loop, ok := n.(*ast.RangeStmt); ok {
		if t := f.Pkg.TypesInfo.TypeOf(loop.X); t != nil {
			_, overFunction := t.Underlying().(*types.Signature)
			return overFunction
		}
	}
	_, ok := n.(*ast.FuncLit)
	return ok
}

// IsWrapper reports whether the compiler wrote a frame's function, only to pass a call on.
func IsWrapper(frame allocs.Frame) bool {
	return frame.File == "<autogenerated>" || wrapperName.MatchString(frame.Function)
}
