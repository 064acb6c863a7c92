package lifetime

import (
	"slices"

	"golang.org/x/tools/go/ssa"
)

// replaces reports whether the result of an append takes the place of the only reference to
// its first argument. Then nothing can tell whether it has moved the elements.
func replaces(grow *ssa.Call) bool { return soleUses{}.has(grow.Call.Args[0], grow) }

// soleUses has the questions that are being answered.
type soleUses map[lastUse]bool

type lastUse struct {
	ssa.Value
	by ssa.Instruction
}

// has reports whether no copy of the slice v is made before last runs, and v is not used after.
func (seen soleUses) has(v ssa.Value, last ssa.Instruction) bool {
	if seen[lastUse{v, last}] || isConstant(v) {
		return true
	}
	if seen[lastUse{v, last}] = true; !seen.startsAlone(v, last) {
		return false
	}
	made := v.(ssa.Instruction)
	return !slices.ContainsFunc(*v.Referrers(), func(user ssa.Instruction) bool {
		call, isCall := user.(*ssa.Call)
		_, isPhi := user.(*ssa.Phi)
		element, isElement := user.(*ssa.IndexAddr)
		isHarmless := isElement && isDeadAt(element, element, last) || isCall && isBuiltin(call, "len", "append", "copy")
		return user != last && !isPhi && (reaches(last, user, made) || !isHarmless && reaches(user, last, made))
	})
}

// startsAlone reports whether v is the only reference to its array when it is computed.
func (seen soleUses) startsAlone(v ssa.Value, last ssa.Instruction) bool {
	switch v := v.(type) {
	case *ssa.MakeSlice:
		return true
	case *ssa.Slice:
		_, isNew := v.X.(*ssa.Alloc)
		return isNew
	case *ssa.Phi:
		return !slices.ContainsFunc(v.Edges, func(edge ssa.Value) bool { return !seen.has(edge, last) })
	case *ssa.Extract:
		call, ok := v.Tuple.(*ssa.Call)
		return ok && seen.isReturnedAlone(call, v.Index)
	case *ssa.Call:
		if isBuiltin(v, "append") {
			return seen.has(v.Call.Args[0], v)
		}
		return seen.isReturnedAlone(v, 0)
	}
	return false
}

func (seen soleUses) isReturnedAlone(call *ssa.Call, result int) bool {
	callee := call.Call.StaticCallee()
	return callee != nil && callee.Blocks != nil && !slices.ContainsFunc(exitsOf(callee), func(exit *ssa.Return) bool {
		return !seen.has(exit.Results[result], exit)
	})
}

func exitsOf(f *ssa.Function) (exits []*ssa.Return) {
	for _, block := range f.Blocks {
		if exit, ok := block.Instrs[len(block.Instrs)-1].(*ssa.Return); ok {
			exits = append(exits, exit)
		}
	}
	return exits
}

// isDeadAt reports whether an address inside an element is only loaded and stored, and not after last.
func isDeadAt(address ssa.Value, element, last ssa.Instruction) bool {
	return !slices.ContainsFunc(*address.Referrers(), func(user ssa.Instruction) bool {
		switch user := user.(type) {
		case *ssa.FieldAddr, *ssa.IndexAddr:
			return !isDeadAt(user.(ssa.Value), element, last)
		case *ssa.Store:
			return user.Val == address || reaches(last, user, element)
		case *ssa.UnOp:
			return reaches(last, user, element)
		}
		return true
	})
}
