package rule

import (
	"cmp"
	"errors"
	"fmt"
	"go/ast"
	"go/token"
	"go/types"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/contract"
	"github.com/repool-go/repool/cmd/repool/internal/lifetime"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// lentBuffer rewrites a bytes.Buffer that must keep its type, or that dies in a caller: see
// scope.go. What Bytes returns must die there too.
//
//	buf := new(bytes.Buffer)    →    buf := bufferPool.GetIn(scope, 0)
func lentBuffer(s *Site) *Candidate {
	if buffer(s) == nil {
		return nil
	}
	c := &Candidate{Cure: "repool.Buffers", Saves: 1, Pools: true, IsFallback: strings.HasPrefix(s.Type().String(), "*"),
		Advice: fmt.Sprintf("The bytes.Buffer %s allocates again in each call, and is dead when its last caller returns. So it can come from a pool.", s.Text())}
	c.Fix = func() (source.Change, error) {
		e, l := s.edit(), localAt(s.File, s.Node.Node().(*ast.Ident))
		made, room, ok := s.emptyBuffer(l)
		if !ok {
			return *e.Change, errors.New("it does not start empty, in a statement of its own")
		}
		scope, share, err := s.lend(e, loan{made, contract.BufferWithViews, func(fate lifetime.Fate, _ int) error { return e.checkReused(fate) }})
		if err != nil {
			return *e.Change, err
		}
		repool, err := e.library(made)
		pool := e.globalFor(made.Node(), "bufferPool")
		err = cmp.Or(err, e.declare(made, e.poolVariable(pool, repool+"Buffers")))
		if c.Saves = share; made == s.Node {
			return *e.Change, cmp.Or(err, e.replaceVariable(made, fmt.Sprintf("%s.GetIn(%s, 0)", pool, scope)))
		}
		e.ReplaceNode(made.Node(), fmt.Sprintf("%s.GetIn(%s, %s)", pool, scope, room))
		return *e.Change, err
	}
	return c
}

// emptyBuffer returns what makes the Buffer of l, and the room that it is made with.
func (s *Site) emptyBuffer(l *local) (made source.Node, room string, ok bool) {
	if l == nil {
		return made, "", false
	}
	if literal, isLiteral := l.value.(*ast.CompositeLit); l.value == nil || isLiteral && literal.Elts == nil {
		return s.Node, "0", !is[*types.Pointer](s.Type())
	}
	made = s.File.Root().At(l.value)
	if address, ok := l.value.(*ast.UnaryExpr); ok {
		return made, "0", address.Op == token.AND && is[*ast.CompositeLit](address.X)
	}
	call, ok := callOf(made, "new", "bytes.NewBuffer")
	if !ok || made.At(call.Args[0]).IsType() || made.At(call.Args[0]).IsNil() {
		return made, "0", ok
	}
	array, ok := callOf(made.At(call.Args[0]), "make")
	if !ok || made.Builtin() != "" || len(array.Args) != 3 || made.At(array.Args[1]).Text() != "0" || !isInt(made.At(array.Args[2]).Type()) {
		return made, "", false
	}
	return made, s.File.Text(array.Args[2]), true
}

// checkReused refuses what could tell a used Buffer from a new one: its room.
func (e editor) checkReused(fate lifetime.Fate) error {
	for _, u := range fate.Uses {
		if !slices.Contains(shared, u.Method) && !contract.Lists("Grow Next ReadBytes ReadRune ReadString", u.Method) {
			return fmt.Errorf("it calls %s (%s), whose result depends on its room", u.Method, e.Where(u.Pos))
		}
		isEarlierView := func(view lifetime.Use) bool {
			return slices.Contains(contract.BufferWithViews.Views, view.Method) && u.MayFollow(view)
		}
		if contract.Lists("Write WriteString WriteByte WriteRune ReadFrom Grow", u.Method) && slices.ContainsFunc(fate.Uses, isEarlierView) {
			return fmt.Errorf("it grows (%s) after a call of Bytes, and with more room it would not leave that result behind", e.Where(u.Pos))
		}
	}
	if fate.NilTested.IsValid() {
		return fmt.Errorf("the result of Bytes would no longer be nil when it is empty (%s)", e.Where(fate.NilTested))
	}
	// WriteTo still makes one Write, but ReadFrom offers all the room.
	fate.Streams = slices.DeleteFunc(slices.Clone(fate.Streams), func(s lifetime.Stream) bool {
		return !slices.ContainsFunc(fate.Uses, func(u lifetime.Use) bool { return u.Method == "ReadFrom" })
	})
	return cmp.Or(e.checkStreams(fate), e.checkCapacity("the result of Bytes", fate))
}
