package rule

import (
	"errors"
	"fmt"
	"go/ast"
	"path"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/internal/lab/unit"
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
		Cure: "poolio.ReadAll", Saves: 0.5,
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
		Cure: name, Saves: 1,
		Advice: fmt.Sprintf("Each copy allocates a buffer of about %s. %s reuses one.", unit.Size(s.PerCall), name),
		Fix:    func() (source.Change, error) { return s.lendFromPool(call, "Write", "Read") },
	}
}

// call returns the site's syntax, if it calls one of the named functions.
func (s *Site) call(names ...string) (*ast.CallExpr, bool) {
	call, ok := source.Is[*ast.CallExpr](s.Node)
	return call, ok && slices.Contains(names, s.File.Callee(call))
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
