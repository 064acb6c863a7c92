package rule

import (
	"go/ast"
	"iter"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// AlwaysPay yields the proved changes that need no profile, outside tests. Their sites make a
// compressor, whose state is hundreds of kilobytes however little it is used.
func (b *Build) AlwaysPay() iter.Seq2[source.Node, *Outcome] {
	return func(yield func(source.Node, *Outcome) bool) {
		for _, f := range b.Files {
			if !gocmd.IsOwn(f.Pkg) || f.IsTest() {
				continue
			}
			for n := range ast.Preorder(f.File) { // a cursor for each file would cost more
				call, ok := n.(*ast.CallExpr)
				if !ok || !alwaysPays(f.Callee(call)) {
					continue
				}
				site := &Site{Node: f.Root().At(call), Build: b}
				if o := site.Try(); o != nil && o.Err == nil && !yield(site.Node, o) {
					return
				}
			}
		}
	}
}

func alwaysPays(callee string) bool {
	return makesCodec(callee) || callee == "archive/zip.NewWriter" || callee == "image/png.Encode" || callee == "(*image/png.Encoder).Encode"
}
