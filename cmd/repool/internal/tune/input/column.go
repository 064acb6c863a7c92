package input

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/unit"
)

var (
	camelHump = regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
	word      = regexp.MustCompile(`[\pL\pN]+`)
	quantity  = regexp.MustCompile(`(?i)\b[\d.,]+ ?([kmgt]i?b|bytes)\b`) // as in "under 10 MB", which gives no unit
	sizeWord  = regexp.MustCompile(`size|byte|length|^len$`)
)

// words splits a name such as "bodySize (KiB)" into body, size and kib.
func words(name string) []string {
	name = strings.ReplaceAll(strings.ReplaceAll(name, "iB", "ib"), "kB", "kb")
	return word.FindAllString(strings.ToLower(camelHump.ReplaceAllString(name, "$1 $2")), -1)
}

// unitOf returns the bytes in the unit that a name states, or 0.
func unitOf(name string) float64 {
	all := words(quantity.ReplaceAllString(name, ""))
	for i, word := range slices.Backward(all) {
		// Within a name, b or mi could be anything.
		if unit.BytesIn(word) > 0 && (i == len(all)-1 || len(word) > 1 && !strings.HasSuffix(word, "i")) {
			return unit.BytesIn(word)
		}
	}
	return 0
}

func endsIn(name string, endings ...string) bool {
	all := words(name)
	return len(all) > 0 && slices.Contains(endings, all[len(all)-1])
}

// suggestsSize reports whether a column's name says that it holds sizes.
func suggestsSize(name string) bool {
	return !suggestsOther(name) && (unitOf(name) > 1 || slices.ContainsFunc(words(name), sizeWord.MatchString))
}

// suggestsOther reports whether a column's name says that its numbers are not sizes.
func suggestsOther(name string) bool {
	return strings.HasSuffix(name, "/s") || endsIn(name, "status", "code", "id", "port", "rate", "ratio", "percent", "pct",
		"time", "timestamp", "ts", "duration", "latency", "ns", "us", "ms", "sec", "second", "seconds")
}

// named returns the places of the names that come closest to want. If want is
// empty, they are those that suggest a size.
func named(names []string, want string) []int {
	if want == "" {
		return where(names, suggestsSize)
	}
	wanted := strings.Join(words(want), "")
	suffix := func(name string) (string, bool) { return strings.CutPrefix(strings.Join(words(name), ""), wanted) }
	for _, matches := range []func(string) bool{
		func(name string) bool { return name == want },
		func(name string) bool { rest, ok := suffix(name); return ok && wanted != "" && rest == "" },
		func(name string) bool { rest, ok := suffix(name); return ok && wanted != "" && unit.BytesIn(rest) > 0 },
	} {
		if places := where(names, matches); places != nil {
			return places
		}
	}
	return nil
}

func where(names []string, matches func(string) bool) (places []int) {
	for i, name := range names {
		if matches(name) {
			places = append(places, i)
		}
	}
	return places
}

func at(names []string, places []int) (chosen []string) {
	for _, i := range places {
		chosen = append(chosen, names[i])
	}
	return chosen
}

// A noColumn says that nothing fits. In a log, a later record still may.
type noColumn struct{ error }

// only returns the one place, or says that the user must choose.
func only(places []int, names []string, want string, line int64) (int, error) {
	switch {
	case len(places) == 1:
		return places[0], nil
	case len(places) > 1:
		return 0, fmt.Errorf("line %d is ambiguous: more than one column could be the size (%s). Choose one with --column, by name or, in a table, by number", line, list(at(names, places)))
	case want == "":
		return 0, noColumn{fmt.Errorf("line %d: no column looks like a size among %s. Choose one with --column", line, list(names))}
	}
	return 0, noColumn{fmt.Errorf("line %d: there is no column %s, only %s", line, quote(want), list(names))}
}

func list(names []string) string {
	const most = 20
	var quoted []string
	for _, name := range names[:min(len(names), most)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > most {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
