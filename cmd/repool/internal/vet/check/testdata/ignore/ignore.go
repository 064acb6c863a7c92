package ignore

import "shapes/lend"

func sameLine() {
	b := lend.Get()
	lend.Put(b)
	b.Reset() //repool:ignore use-after-put only one goroutine runs here
}

func lineAbove() {
	b := lend.Get()
	lend.Put(b)
	//repool:ignore use-after-put only one goroutine runs here,
	// and the reason may go on
	b.Reset()
}

func otherKind() {
	b := lend.Get()
	lend.Put(b)
	//repool:ignore double-put that is not the fault
	b.Reset() // want `use-after-put`
}

func noReason() {
	b := lend.Get()
	lend.Put(b)
	//repool:ignore use-after-put
	b.Reset() // want `use-after-put: .*needs a reason`
}

func onlyItsOwnLine() {
	a, b := lend.Get(), lend.Get()
	lend.Put(a)
	lend.Put(b)
	a.Reset() //repool:ignore use-after-put only one goroutine runs here
	b.Reset() // want `use-after-put`
}
