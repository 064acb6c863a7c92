package diagnose

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/record"
	"github.com/repool-go/repool/lab/unit"
)

// A Misuse is something that a pool's users did wrong, or may have.
type Misuse struct {
	Kind, Pool string
	Text       string
	Certain    bool
	Stacks     []NamedStack
}

// A NamedStack is a stack, and what happened there.
type NamedStack struct {
	Name string
	record.Stack
}

// Misuses lists what --check found: first what is certain, and then the notes.
// A note on one of Go's own pools is left out.
func Misuses(p *record.Profile) []Misuse {
	var certain, notes []Misuse
	for _, f := range p.Faults {
		certain = append(certain, ofFault(f))
	}
	standard, unasked := map[string]bool{}, map[string]bool{}
	for _, pool := range p.Pools {
		standard[pool.Name] = p.InStandardLibrary(pool)
		unasked[pool.Name] = unasked[pool.Name] || pool.Gets == 0 && p.Owns(pool)
		if k := pool.KeptAlive; k.PastLength && p.Owns(pool) {
			text := fmt.Sprintf("idle values of %s kept %s alive, in elements past a slice's length.", pool.Name, unit.Size(k.Bytes))
			certain = append(certain, Misuse{Kind: "pinned-memory", Pool: pool.Name, Text: text, Certain: true})
		}
	}
	for _, n := range p.Notes {
		switch {
		case n.Kind == record.NeverGet && !unasked[n.Pool]: // a note is of one process, and another may have asked
		case n.Certain:
			certain = append(certain, ofNote(n))
		case !standard[n.Pool]:
			notes = append(notes, ofNote(n))
		}
	}
	return append(certain, notes...)
}

func ofFault(f *record.Fault) Misuse {
	what, stacks := "written after its Put", []NamedStack{{"the Put", f.Put}}
	switch {
	case f.Kind == record.DoublePut:
		what, stacks = "Put twice", []NamedStack{{"the first Put", f.Put}, {"the second Put", f.SecondPut}}
	case f.Read:
		what, stacks = "read after its Put", append(stacks, NamedStack{"the read", f.Access})
	case f.Access != nil:
		stacks = append(stacks, NamedStack{"the write", f.Access})
	}
	text := fmt.Sprintf("a value of %s was %s (%s).", f.Pool, what, unit.Plural(f.Count, "time"))
	return Misuse{Kind: f.Kind, Pool: f.Pool, Text: text, Certain: true, Stacks: stacks}
}

func ofNote(n *record.Note) Misuse {
	times := unit.Plural(n.Count, "time")
	text := fmt.Sprintf("%s (%s).", n.Pool, times)
	switch n.Kind {
	case record.TailPut:
		text = fmt.Sprintf("%s got the tail of an array (%s). The head stays alive, and is never used again. Put the slice as it was before you advanced it.", n.Pool, times)
	case record.WrongSize:
		text = fmt.Sprintf("%s got a smaller array than its New makes (%s). The next user may count on that size. Put back only arrays of the pool's own size.", n.Pool, times)
	case record.NeverGet:
		text = fmt.Sprintf("%s was given a value (%s), and was never asked for one. Call Get, and not New, where its values are made.", n.Pool, times)
	case record.MissingReset:
		text = fmt.Sprintf("the field %s of a value of %s reached its next user as the last one had left it (%s). Reset it, unless every user sets it.", n.Field, n.Pool, times)
	}
	return Misuse{Kind: n.Kind, Pool: n.Pool, Text: text, Certain: n.Certain, Stacks: []NamedStack{{"the Put", n.Put}}}
}
