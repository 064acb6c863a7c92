package advise

import (
	"fmt"
	"go/ast"
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/rule"
	"github.com/repool-go/repool/cmd/repool/internal/source"
	"github.com/repool-go/repool/lab/unit"
)

// explainEscape says how a value outlives the call, and where its Put belongs.
func (a *advisor) explainEscape(s *Site, t *tally, e *lifetime.Escape, made types.Type, pool string) {
	s.say(ByHand, pool, fmt.Sprintf("Each value has about %s, and it %s.", unit.Size(s.PerCall()), e.Explain(a.Where)))
	s.saves(1)
	switch {
	case e.Way == lifetime.Returned && a.isHandedOut(t):
		s.say(NotAPool, "let the caller give the memory", fmt.Sprintf("Each value has about %s. It is a result that belongs to the caller, so no pool can take it back.", unit.Size(s.PerCall())),
			"Add a function that appends to a slice of the caller's, or that writes to an io.Writer.")
		if !source.IsKind[*types.Slice](made) {
			s.Cure, s.Advice[1] = "make it smaller, or less often", "Make it only when it is first needed, or no larger than it must be. Or let the caller keep one, and reset it."
		}
		s.saves(0)
		return
	case e.Way == lifetime.Returned:
		s.Advice = append(s.Advice, "Take it from a "+pool+". Each caller must Put it back where its last user is done. A caller that does not only makes garbage, so start with the largest.")
		s.Advice = append(s.Advice, a.followCallers(t, made)...)
	case e.Field != nil:
		s.Advice = append(s.Advice, "Take it from a "+pool+", and Put it back when its owner is done with it."+a.explainField(t, e))
	case e.Way == lifetime.Sent || e.Way == lifetime.Spawned:
		s.Advice = append(s.Advice, "Take it from a "+pool+", and let the goroutine that uses it last Put it back.")
	case e.Way >= lifetime.Reflected:
		s.Advice = append(s.Advice, "If you know that nothing keeps it, take it from a "+pool+" and defer the Put.")
	default:
		s.Advice = append(s.Advice, "Take it from a "+pool+", and Put it back where its last user is done.")
	}
	care := "Clear it before it is used again. After the Put, nothing may use it or any part of it."
	if _, isSlice := made.Underlying().(*types.Slice); isSlice {
		care = "Make zeroes it, and Get does not. Put the whole slice once, when no part of it is in use any more."
	}
	s.Advice = append(s.Advice, care+" Test that with REPOOL_CHECK=1 and -race.")
}

// isHandedOut reports whether most of what a subject returns leaves the user's modules as it
// is: each caller returns it too, up to an exported function that only tests call.
func (a *advisor) isHandedOut(t *tally) bool {
	if t.File.Pkg.Name == "main" {
		return false
	}
	chains := t.chains(a)
	var calls []*ast.CallExpr
	function := t.Func
	for _, call := range slices.Concat(chains, []rule.Chain{{}})[0].Calls {
		calls = append(calls, call.Node().(*ast.CallExpr))
		around, _ := call.Function()
		function = around.Node()
	}
	declared, ok := function.(*ast.FuncDecl)
	e := a.Lifetime.InCaller(valueOf(t.node), calls, nil).Escape
	return ok && declared.Name.IsExported() && e != nil && e.Way == lifetime.Returned
}

// followCallers says what the largest callers do with a value that is returned to them.
func (a *advisor) followCallers(t *tally, made types.Type) (said []string) {
	for _, caller := range t.callers(a) {
		call, ok := caller.node.(*ast.CallExpr)
		if !ok || caller.File.IsTest() || caller.File.Pkg.TypesInfo.TypeOf(call).String() != made.String() {
			continue
		}
		fate := "is dead when that function returns, so a deferred Put is enough"
		if e := a.Lifetime.InCall(call).Escape; e != nil {
			fate = e.Explain(a.Where)
		}
		said = append(said, fmt.Sprintf("%s goes to %s (%s). There it %s.", unit.Share(float64(caller.bytes)/float64(t.bytes)), caller.Frame.Short(), a.Where(call.Pos()), fate))
	}
	return said
}

// explainField says where a field lets go of its value, and warns if it may hold another
// then. To Put memory that is not the pool's would corrupt the program.
func (a *advisor) explainField(t *tally, e *lifetime.Escape) (said string) {
	var cleared, replaced []string
	for _, f := range a.FilesOf(t.File.Pkg) {
		info := f.Pkg.TypesInfo
		isField := func(x ast.Expr) bool {
			selector, ok := x.(*ast.SelectorExpr)
			return ok && info.Uses[selector.Sel] == e.Field
		}
		for n := range ast.Preorder(f.File) {
			assign, ok := n.(*ast.AssignStmt)
			if !ok || f.IsTest() || assign.Pos() <= e.Pos && e.Pos < assign.End() {
				continue
			}
			at := slices.IndexFunc(assign.Lhs, isField)
			if at < 0 {
				continue
			}
			value := assign.Rhs[min(at, len(assign.Rhs)-1)]
			if call, ok := value.(*ast.CallExpr); ok && f.Callee(call) == "append" {
				value = call.Args[0]
			} else if part, ok := value.(*ast.SliceExpr); ok && part.Low == nil {
				value = part.X
			}
			if info.Types[value].IsNil() {
				cleared = append(cleared, a.Where(assign.Pos()))
			} else if !isField(value) {
				replaced = append(replaced, a.Where(assign.Pos()))
			}
		}
	}
	if cleared != nil {
		said = fmt.Sprintf(" The field %s is set to nil at %s.", e.Field.Name(), firstFew(cleared))
	}
	if replaced != nil {
		said += fmt.Sprintf(" %s also gets other memory, at %s, which must never be Put. So keep the pooled value in a field of its own.", e.Field.Name(), firstFew(replaced))
	}
	return said
}

func firstFew(places []string) string {
	const most = 4
	if len(places) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(places[:most], ", "), len(places)-most)
	}
	return strings.Join(places, ", ")
}
