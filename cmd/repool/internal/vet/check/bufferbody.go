package check

import (
	"go/ast"
	"go/types"

	"golang.org/x/tools/go/types/typeutil"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// bufferBody reports a poolio.Buffer that is the body of a request. It has no Put to follow:
// its blocks go back at its Reset, and as they are read.
func bufferBody(c *checker) {
	for _, f := range c.Files {
		for n := range ast.Preorder(f) {
			call, ok := n.(*ast.CallExpr)
			if !ok {
				continue
			}
			callee := typeutil.StaticCallee(c.TypesInfo, call)
			if callee == nil {
				continue
			}
			if row := contract.Of(callee); row.Effect != contract.SendsBody && (row.Effect != contract.Keeps || row.Field != "Body") {
				continue
			}
			for _, arg := range call.Args {
				if types.TypeString(c.TypesInfo.TypeOf(arg), nil) == "*"+source.Library+"/poolio.Buffer" {
					c.report(arg.Pos(), "a poolio.Buffer is the body of a request, which the transport may still read after its Reset, and cannot send again after a redirect; use httpreq.New")
				}
			}
		}
	}
}
