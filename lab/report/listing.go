package report

import "strings"

// A Line is one line of source, or of a diff.
type Line struct {
	Number int // or 0
	Text   string
	Mark   Mark
}

// A Mark sets a line off from the others.
type Mark string

const (
	Subject Mark = "subject"
	Added   Mark = "added"
	Removed Mark = "removed"
	Heading Mark = "heading"
)

// Lines returns those of a text.
func Lines(text string) (all []Line) {
	for line := range strings.Lines(text) {
		all = append(all, Line{Text: strings.TrimRight(line, "\r\n")})
	}
	return all
}

// Diff returns the lines of a unified diff.
func Diff(text string) []Line {
	all := Lines(text)
	begins := func(i int, start string) bool { return 0 <= i && i < len(all) && strings.HasPrefix(all[i].Text, start) }
	// A removed line too may begin with "-- ".
	namesFile := func(i int) bool { return begins(i, "--- ") && begins(i+1, "+++ ") && begins(i+2, "@@") }
	for i := range all {
		switch {
		case begins(i, " "):
		case begins(i, "+") && !namesFile(i-1):
			all[i].Mark = Added
		case begins(i, "-") && !namesFile(i):
			all[i].Mark = Removed
		default:
			all[i].Mark = Heading
		}
	}
	return all
}
