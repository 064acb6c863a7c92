// Package rewrite plans the edits that turn a group of sync.Pools into repool.Pools.
// It gives up, and says why, unless the program surely behaves as before.
//
// One difference needs care everywhere. The nil that sync.Pool's Get returns is an
// empty interface, and the one that repool's returns is T's zero value. nils.go says
// where they stand for each other. values.go lists the uses of a Get that are allowed.
package rewrite

import (
	"fmt"
	"go/token"
	"go/types"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

type (
	node  = source.Node
	place = source.Place
)

// A Plan is how a group moves, or why it stays.
type Plan struct {
	*find.Group
	Reason string // why it stays, as in "it holds several types"; empty if it moves

	Element  types.Type // nil if the group has no one type
	Spelling string     // of Element, for people
	Sized    bool

	names  []string
	change source.Change
	splits []split
}

// A planner makes one Plan. After the first refusal its edits do not matter.
type planner struct {
	*Plan
	inventory *find.Inventory
	element   evidence
	owner     *types.Named // the generic struct that has the pool, or nil
}

// New plans the move of one group.
func New(inventory *find.Inventory, g *find.Group) *Plan {
	p := &planner{Plan: &Plan{Group: g}, inventory: inventory, owner: genericOwner(g)}
	if len(g.Obstacles) > 0 {
		p.Reason = g.Obstacles[0]
	}
	p.chooseElement()
	for _, step := range []func(){p.checkFinalizers, p.rewriteMentions, p.checkPuts, p.rewriteMakers, p.rewriteValues, p.addSettings} {
		if p.Reason == "" {
			step()
		}
	}
	if p.Reason != "" {
		p.Withdraw(p.Reason)
	}
	return p.Plan
}

// NameOf returns the Name that a pool gets, or "". Pools that one function makes share its name.
func (p *Plan) NameOf(pool find.Pool) string {
	for _, name := range p.names {
		if name == pool.Name {
			return name
		}
	}
	for _, name := range p.names {
		if !slices.ContainsFunc(p.Pools, func(other find.Pool) bool { return other.Name == name }) {
			return name
		}
	}
	return ""
}

// Withdraw makes the group stay.
func (p *Plan) Withdraw(reason string) {
	*p = Plan{Group: p.Group, Reason: reason, Element: p.Element, Spelling: p.Spelling}
}

func (p *planner) refuse(at node, format string, args ...any) {
	if p.Reason == "" {
		p.Reason = fmt.Sprintf("%s (%s)", fmt.Sprintf(format, args...), at)
	}
}

func (p *planner) rewriteMentions() {
	for _, mention := range p.Mentions {
		if !find.IsSplit(mention) {
			p.replace(mention, p.poolType(mention))
		}
	}
	for _, name := range p.Declared {
		if mention := find.SplitMention(name.Parent()); mention.Valid() {
			p.checkEditable(name)
			p.splits = append(p.splits, split{name: name, typ: p.poolType(mention)})
		}
	}
}

// poolType spells repool.Pool[T] for a place.
func (p *planner) poolType(at node) string {
	if !at.File.HasLanguage(source.Generics) {
		p.refuse(at, "its module's go line is below 1.18, where a generic type cannot be named")
	}
	return p.editor(at).Import(at.Node().Pos(), source.Library) + "Pool[" + p.spell(at) + "]"
}

// edit replaces what lies between two positions of n's file.
func (p *planner) edit(n node, start, end token.Pos, text string) {
	p.checkEditable(n)
	p.editor(n).Replace(start, end, text)
}

// builtin returns a word such as any or true, for a place where it has its usual meaning.
func (p *planner) builtin(at node, word string) string {
	if !at.File.IsBuiltin(word, at.Node().Pos()) || word == "any" && !at.File.HasLanguage(source.Generics) {
		p.refuse(at, "its change needs the built-in %s", word)
	}
	return word
}

func (p *planner) editor(n node) source.Editor { return n.File.EditIn(&p.change) }

func (p *planner) checkEditable(n node) {
	if why := n.File.WhyNotEditable(); why != "" {
		p.refuse(n, "it needs a change in a file that %s", why)
	}
}

func (p *planner) insert(n node, at token.Pos, text string) { p.edit(n, at, at, text) }
func (p *planner) replace(n node, text string)              { p.edit(n, n.Node().Pos(), n.Node().End(), text) }
func (p *planner) before(n node, text string)               { p.insert(n, n.Node().Pos(), text) }
func (p *planner) after(n node, text string)                { p.insert(n, n.Node().End(), text) }

// addLine adds a statement after another.
func (p *planner) addLine(statement node, text string) {
	p.insert(statement, statement.File.LineEnd(statement.Node().End()), "\n"+text)
}
