// Package generate writes seeded programs that alias, keep, copy and type-test their
// buffers in random ways. Each prints all that an edit could change, and prints it last,
// when any memory that was wrongly reused has been overwritten.
package generate

import (
	_ "embed"
	"fmt"
	"math/rand/v2"
	"path"
	"regexp"
	"strings"
)

// A Kind writes one case for one tool: declarations, and the body of func(n int) any.
type Kind func(*Case)

// A Case is one function of a program. In its text, NAME_ becomes a name of its own.
type Case struct {
	*rand.Rand
	decls, body strings.Builder
	values      int // that alias has named
	parts       int // that have a number of their own

	// The ways to keep a slice that this program uses. With all of them in
	// every program, a tool that distrusts the whole program for one would never be tested.
	keepers []string
}

//go:embed support.txtar
var support string

// Module returns a txtar archive. Its folder app has the program, which needs the library
// that is in the given directory. With a file name as its argument, the program only saves
// an allocation profile there.
func Module(seed uint64, cases int, kinds []Kind, library string) string {
	random := rand.New(rand.NewPCG(seed, 0))
	some := []string{keepers[random.IntN(len(keepers))], keepers[random.IntN(len(keepers))]}
	var archive, list strings.Builder
	archive.WriteString(strings.Replace(support, "LIBRARY", library, 1))
	for i := range cases {
		c := &Case{Rand: random, keepers: some}
		kinds[(int(seed)*cases+i)%len(kinds)](c)
		text := fmt.Sprintf("%s\nfunc case_(n int) any {\n%s}\n", &c.decls, &c.body)
		text = ownName.ReplaceAllString(text, fmt.Sprintf("${1}%d", i))
		fmt.Fprintf(&archive, "-- app/case%d.go --\npackage main\n\n%s\n%s", i, importsOf(text), text)
		fmt.Fprintf(&list, "case%d,\n", i)
	}
	fmt.Fprintf(&archive, "-- app/cases.go --\npackage main\n\nvar cases = []func(int) any{\n%s}\n", &list)
	return archive.String()
}

var ownName = regexp.MustCompile(`([a-zA-Z0-9])_\b`)

var packages = strings.Fields(`archive/zip bufio bytes compress/gzip crypto/sha256 encoding/binary encoding/json example.com/dep fmt hash/fnv
	io os reflect regexp runtime slices sort strconv strings sync sync/atomic`)

func importsOf(text string) (lines string) {
	for _, importPath := range packages {
		if regexp.MustCompile(`[^.\w]` + path.Base(importPath) + `\.[A-Z]`).MatchString(text) {
			lines += fmt.Sprintf("import %q\n", importPath)
		}
	}
	return lines
}

func (c *Case) pick(choices ...string) string { return choices[c.IntN(len(choices))] }

// maybe returns text in one case of n.
func (c *Case) maybe(n int, text string) string {
	if c.IntN(n) == 0 {
		return text
	}
	return ""
}

func (c *Case) declare(lines ...string) { c.decls.WriteString(strings.Join(lines, "\n") + "\n\n") }
func (c *Case) do(lines ...string)      { c.body.WriteString(strings.Join(lines, "\n") + "\n") }

// part returns a function that gives # a number of its own, for a piece that a case may have twice.
func (c *Case) part() func(string) string {
	c.parts++
	return strings.NewReplacer("#", fmt.Sprintf("%dx_", c.parts)).Replace
}
