package input

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// words splits a name such as "bodySize (KiB)" into body, size and kib.
func words(name string) []string {
	var spaced strings.Builder
	var previous rune
	for _, r := range strings.ReplaceAll(name, "iB", "ib") {
		if unicode.IsLower(previous) && unicode.IsUpper(r) && r != 'B' {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// cutUnit returns the words of a name but for a unit at their end, and the bytes
// in that unit, or 0.
func cutUnit(name string) (rest []string, scale float64) {
	rest = words(name)
	if last := len(rest) - 1; last >= 0 && units[rest[last]] > 0 {
		return rest[:last], units[rest[last]]
	}
	return rest, 0
}

// quantity is an amount in a name, as in "under 10 MB", and so not the name's unit.
var quantity = regexp.MustCompile(`(?i)\b[\d.,]+ ?([kmgt]i?b|bytes)\b`)

// unitOf returns the bytes in the unit that a name states, or 0.
func unitOf(name string) float64 {
	all := words(quantity.ReplaceAllString(name, ""))
	for i, word := range slices.Backward(all) {
		// Within a name, b or mi could be anything.
		if units[word] > 0 && (i == len(all)-1 || len(word) > 1 && !strings.HasSuffix(word, "i")) {
			return units[word]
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
	return !suggestsOther(name) && (unitOf(name) > 1 || slices.ContainsFunc(words(name), func(word string) bool {
		return word == "len" || strings.Contains(word, "size") || strings.Contains(word, "byte") || strings.Contains(word, "length")
	}))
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
	for _, matches := range []func(string) bool{
		func(name string) bool { return name == want },
		func(name string) bool { return wanted != "" && strings.Join(words(name), "") == wanted },
		func(name string) bool {
			rest, _ := cutUnit(name)
			return wanted != "" && strings.Join(rest, "") == wanted
		},
	} {
		if places := where(names, matches); places != nil {
			return places
		}
	}
	return nil
}

func where[T any](all []T, matches func(T) bool) (places []int) {
	for i, v := range all {
		if matches(v) {
			places = append(places, i)
		}
	}
	return places
}

func ambiguous(line int64, names []string, places []int) error {
	var rivals []string
	for _, i := range places {
		rivals = append(rivals, names[i])
	}
	return fmt.Errorf("line %d is ambiguous: more than one column could be the size (%s). Choose one with --column, by name or, in a table, by number", line, list(rivals))
}

func notFound(line int64, names []string, want string) error {
	if want == "" {
		return fmt.Errorf("line %d: no column looks like a size among %s. Choose one with --column", line, list(names))
	}
	return fmt.Errorf("line %d: there is no column %s, only %s", line, quote(want), list(names))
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
