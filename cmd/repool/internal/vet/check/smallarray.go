package check

import (
	"go/token"
	"slices"

	"golang.org/x/tools/go/ssa"

	"github.com/repool-go/repool/cmd/repool/internal/vet/pools"
	"github.com/repool-go/repool/cmd/repool/internal/vet/trace"
)

// findSmallArrays is the part of wrong-size for arrays of another size than New makes. The
// pool's users count on the capacity at need.
func (c *checker) findSmallArrays(put trace.Put, need token.Pos) {
	want, hasNew := c.madeCapacity(put.Pool)
	if !hasNew {
		return
	}
	for step := range c.trace.Back(put.Value, nil) {
		isOther := false
		switch v := step.Value.(type) {
		case *ssa.MakeSlice:
			isOther = c.isSizedByUse(v)
		case *ssa.Convert: // from a string
			isOther = pools.IsBytes(v.Type())
		case *ssa.Slice:
			isOther = isMake(v) && capacityOf(v) < want || v.Max != nil && v.Low == nil && isCount(v.Max)
		default:
			get, _ := c.trace.GetOf(v)
			isOther = isCallOf(v, "Clone")
			if from := c.poolOf(get.Pool); from != nil {
				got, _ := c.madeCapacity(from)
				isOther = 0 < got && got < want
			}
		}
		if isOther && !isGuarded(step, put, mayPickValues) {
			at := step.CallOf(put)
			c.report(c.start(at), "%s may give %s a smaller array than its New makes, from %s, but %s counts on that size; put back only arrays of the pool's own size",
				c.quote(at), put.Pool.Name, c.where(step.Value.Pos()), c.where(need))
		}
	}
}

// madeCapacity returns the capacity of the one slice that a pool's New makes, or 0 if it is not constant.
func (c *checker) madeCapacity(p *pools.Pool) (capacity int64, ok bool) {
	if p.Hook("New") == nil {
		return 0, false
	}
	made := 0
	for instr := range pools.Instrs[ssa.Instruction](makersOf(p)...) {
		switch v := instr.(type) {
		case *ssa.MakeSlice:
			made++
		case *ssa.Slice:
			if isMake(v) {
				made, capacity = made+1, capacityOf(v)
			}
		}
	}
	return capacity, made == 1
}

// isSizedByUse reports whether a slice is made to fit one use, and is not known to be large.
func (c *checker) isSizedByUse(made *ssa.MakeSlice) bool {
	for cond, holds := range conditionsOf(made) {
		if test, ok := cond.(*ssa.BinOp); ok {
			op := map[bool]token.Token{true: test.Op, false: negated[test.Op]}[holds]
			isSame := func(v ssa.Value) bool { return v == made.Cap || isSize(v) && isSize(made.Cap) }
			if isAbove := op == token.GTR || op == token.GEQ; isAbove && isSame(test.X) || !isAbove && isSame(test.Y) {
				return false
			}
		}
	}
	return c.trace.Finds(made.Cap, func(n ssa.Value) bool { return isCallOf(n, "len") || isCount(n) })
}

// findRoundedClass is the part of wrong-size for pools of size classes. A Get rounds the
// size that it needs up. A Put that does the same files an array under a class that it cannot fill.
func (c *checker) findRoundedClass(put trace.Put, need token.Pos) {
	class := classOf(put.Call)
	if class == nil {
		return
	}
	roundsUp := c.roundsCapacityUp(put, class)
	for cond, holds := range conditionsOf(put.Call) {
		t, ok := sizeTestOf(cond, holds)
		roundsUp = roundsUp || ok && isCapacity(t.size) && t.isUpperBound() && dependsOn(t.limit, func(v ssa.Value) bool { return v == class })
	}
	for test := range pools.Instrs[*ssa.BinOp](put.Call.Parent()) {
		if t, ok := sizeTestOf(test, true); (test.Op == token.EQL || test.Op == token.NEQ) && dependsOn(test, isCapacity) && !isCallOf(test.X, "len") &&
			(ok && !pools.IsZero(t.limit) || !ok && test.X != class) {
			return // only exact sizes get in
		}
	}
	if at := put.Call.Common().Pos(); roundsUp && c.mayHaveAnyCapacity(put) {
		c.report(c.start(at), "%s rounds the capacity up to find its class, so a class can get an array that is too small for it, but %s counts on the class's size; round down, or keep only exact sizes",
			c.quote(at), c.where(need))
	}
}

// classOf returns the index by which a Get or Put picks its pool from a list, or nil.
func classOf(call ssa.CallInstruction) ssa.Value {
	for pool := call.Common().Args[0]; ; {
		switch v := pool.(type) {
		case *ssa.IndexAddr:
			return v.Index
		case *ssa.UnOp:
			pool = v.X
		case *ssa.FieldAddr:
			pool = v.X
		default:
			return nil
		}
	}
}

// roundsCapacityUp reports whether class is worked out from a capacity in the way of a
// Get: by the same function, or from the bits of one less.
func (c *checker) roundsCapacityUp(put trace.Put, class ssa.Value) bool {
	if call, ok := class.(*ssa.Call); ok && pools.FuncOf(call.Call.Value) != nil {
		return slices.ContainsFunc(call.Call.Args, isCapacity) && slices.ContainsFunc(put.Pool.Sites, func(get *pools.Site) bool {
			other, ok := classOf(get.Call).(*ssa.Call)
			return ok && get.Verb.Takes() && other.Call.Value == call.Call.Value
		})
	}
	return dependsOn(class, func(v ssa.Value) bool {
		less, ok := v.(*ssa.BinOp)
		return ok && less.Op == token.SUB && isCapacity(less.X)
	})
}

// mayHaveAnyCapacity reports whether put may get a slice that has grown, or that another package made.
func (c *checker) mayHaveAnyCapacity(put trace.Put) bool {
	return c.trace.Finds(put.Value, func(v ssa.Value) bool {
		call, isCall := v.(*ssa.Call)
		_, isMade := v.(*ssa.MakeSlice)
		return isCall && pools.Appends(&call.Call) || isMade && c.isSizedByUse(v.(*ssa.MakeSlice)) || exportedParam(v) != nil
	})
}

// dependsOn reports whether v, or an operand a few steps behind it, matches.
func dependsOn(v ssa.Value, matches func(ssa.Value) bool) bool {
	const farthest = 24
	behind := []ssa.Value{v}
	for i := 0; i < len(behind) && i < farthest; i++ {
		if matches(behind[i]) {
			return true
		}
		if instr, ok := behind[i].(ssa.Instruction); ok && !isSize(behind[i]) {
			for _, operand := range instr.Operands(nil) {
				behind = append(behind, *operand)
			}
		}
	}
	return false
}
