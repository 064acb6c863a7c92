package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"path"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// readAll rewrites a call of ReadAll, from io or ioutil. The reader gets slices of the same
// sizes as before, so it is enough that it does not keep them.
//
//	data, err := io.ReadAll(r)    →    data, err := poolio.ReadAll(r)
func readAll(s *Site) *Candidate {
	call, ok := s.call("io.ReadAll", "io/ioutil.ReadAll")
	if !ok || s.Beneath {
		return nil
	}
	return &Candidate{
		Cure: "poolio.ReadAll", Saves: 0.5, Pools: true,
		Advice: "io.ReadAll allocates the data about twice: in pieces, and then whole. poolio.ReadAll reuses the pieces.",
		Fix:    func() (source.Change, error) { return s.lendFromPool(call, "Read") },
	}
}

// copying rewrites a call of io.Copy or io.CopyN, if neither end keeps the buffer.
//
//	n, err := io.Copy(w, r)    →    n, err := poolio.Copy(w, r)
func copying(s *Site) *Candidate {
	call, ok := s.call("io.Copy", "io.CopyN")
	if !ok || s.Beneath {
		return nil
	}
	name := "poolio" + path.Ext(s.File.Callee(call))
	return &Candidate{
		Cure: name, Saves: 1, Pools: true,
		Advice: fmt.Sprintf("Each copy allocates a buffer of about %s. %s reuses one.", unit.Size(s.PerCall), name),
		Fix:    func() (source.Change, error) { return s.lendFromPool(call, "Write", "Read") },
	}
}

// copyBuffer rewrites a call of io.CopyBuffer from a file. The file's WriteTo takes over, and
// allocates a buffer of its own.
//
//	io.CopyBuffer(h, file, make([]byte, 4096))    →    poolio.Copy(h, file)
func copyBuffer(s *Site) *Candidate {
	call, ok := s.call("io.CopyBuffer")
	if !ok || s.Beneath || len(call.Args) != 3 || s.value().At(call.Args[1]).Type().String() != "*os.File" {
		return nil
	}
	return &Candidate{
		Cure: "poolio.Copy", Saves: 1, Pools: true,
		Advice: "A copy from a file ignores the buffer that it is given, and allocates another. poolio.Copy reuses one.",
		Fix: func() (source.Change, error) {
			given := s.value().At(call.Args[2])
			l, made := declarationOf(given), given
			if l != nil && l.value != nil && !slices.ContainsFunc(usesOf(l.variable, topOf(given)), mayChange) {
				made = s.File.Root().At(l.value)
			}
			if size, ok := callOf(made, "make"); !made.IsNil() && (!ok || !isConstant(made.At(size.Args[1])) || isEmpty(s.File, size) || len(size.Args) > 2) {
				return source.Change{}, errors.New("its buffer may be empty, and io.CopyBuffer then panics")
			}
			change, err := s.lendFromPool(call, "Write", "Read")
			e := s.File.EditIn(&change)
			if function, ok := call.Fun.(*ast.SelectorExpr); ok {
				e.ReplaceNode(function.Sel, "Copy")
			}
			if e.Replace(call.Args[1].End(), call.Args[2].End(), ""); made != given && len(usesOf(l.variable, topOf(given))) == 1 {
				e.RemoveStatement(l.stmt)
			}
			return change, err
		},
	}
}

// lendFromPool calls poolio's function of the same name. That lends pooled memory to the
// given method of each argument.
func (s *Site) lendFromPool(call *ast.CallExpr, methods ...string) (source.Change, error) {
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return source.Change{}, errors.New("it is not called by its package's name")
	}
	for i, method := range methods {
		if err := s.escapes("its buffer", s.Lifetime.Lent(call, i, method)); err != nil {
			return source.Change{}, err
		}
	}
	e := s.File.Edit()
	e.Replace(function.X.Pos(), function.Sel.Pos(), e.Import(call.Pos(), poolio))
	return *e.Change, nil
}
