package advise

import (
	"bytes"
	"strings"
)

// An Excerpt is a line of source and those around it. It is empty if the line was not found.
type Excerpt struct {
	First int // the number of Lines[0]
	Lines []string
	At    int // the index of the line itself
}

// Line returns the line itself, without its indentation.
func (e Excerpt) Line() string {
	if e.Lines == nil {
		return ""
	}
	return strings.TrimSpace(e.Lines[e.At])
}

func (a *advisor) excerpt(s subject) (e Excerpt) {
	const around, longest = 4, 160
	if s.File == nil || s.missing || a.Fset.File(s.File.Pos()).Name() != s.File.Name {
		return e
	}
	src, _ := a.ReadFile(s.File.Name) // it was loaded
	own, n := a.position(s).Line, 0
	e.First = max(own-around, 1)
	for line := range bytes.Lines(src) {
		if n++; n > own+around {
			break
		} else if n < e.First {
			continue
		}
		text := []rune(string(bytes.TrimRight(line, " \t\r\n")))
		if len(text) > longest {
			text = append(text[:longest], '…')
		}
		e.Lines = append(e.Lines, string(text))
	}
	if e.At = own - e.First; e.At < 0 || e.At >= len(e.Lines) {
		return Excerpt{}
	}
	return e
}
