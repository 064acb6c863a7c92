package rewrite

import (
	"go/ast"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// Copy rewrites a call of ReadAll, Copy or CopyN, from io or ioutil.
//
//	data, err := io.ReadAll(r)    →    data, err := poolio.ReadAll(r)
func (r *Rewriter) Copy(f *source.File, call *ast.CallExpr) (source.Change, *Refusal) {
	if no := r.checkEditable(f); no != nil {
		return source.Change{}, no
	}
	function, ok := call.Fun.(*ast.SelectorExpr)
	if !ok {
		return source.Change{}, refuse("it is not called by its package's name")
	}
	lentTo := []string{"Read", "Write"}
	if function.Sel.Name == "ReadAll" {
		lentTo = lentTo[:1]
	}
	for _, method := range lentTo {
		if keeper := r.Escapes.Keeper(f.Pkg, method); keeper != nil {
			return source.Change{}, &Refusal{"its buffer " + keeper.Explain(r.At), keeper}
		}
	}
	e := r.edit(f)
	e.file.Replace(function.X.Pos(), function.Sel.Pos(), e.file.Import(call.Pos(), poolio))
	return *e.file.Change, nil
}
