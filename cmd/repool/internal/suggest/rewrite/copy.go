package rewrite

import (
	"go/ast"

	"github.com/repool-go/repool/cmd/repool/internal/patch"
	"github.com/repool-go/repool/cmd/repool/internal/suggest/locate"
)

// Copy rewrites a call of ReadAll, Copy or CopyN, from io or ioutil.
//
//	data, err := io.ReadAll(r)    →    data, err := poolio.ReadAll(r)
func (r *Rewriter) Copy(f *locate.File, call *ast.CallExpr) (patch.Change, *Refusal) {
	if no := r.checkEditable(f); no != nil {
		return patch.Change{}, no
	}
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return patch.Change{}, refuse("it is not called by its package's name")
	}
	lentTo := []string{"Read", "Write"}
	if function.Sel.Name == "ReadAll" {
		if no := r.checkCapacity(f, call); no != nil {
			return patch.Change{}, no
		}
		lentTo = lentTo[:1]
	}
	for _, method := range lentTo {
		if keeper := r.Escapes.Keeper(f.Pkg, method); keeper != nil {
			return patch.Change{}, &Refusal{"its buffer " + keeper.Explain(r.At), keeper}
		}
	}
	e := r.edit(f)
	e.replace(function.X.Pos(), function.X.End(), e.importAt(call.Pos(), poolio))
	return e.Change, nil
}

// checkCapacity refuses a call whose result seems to be used beyond its length. What
// poolio returns has less spare capacity, so that could begin to panic.
func (r *Rewriter) checkCapacity(f *locate.File, call *ast.CallExpr) *Refusal {
	if pos := r.Escapes.Overreach(f.Pkg, f.File, call); pos.IsValid() {
		return refuse("the result is sliced with no check of its length (%s), which could panic once it has no spare capacity", r.At(pos))
	}
	return nil
}
