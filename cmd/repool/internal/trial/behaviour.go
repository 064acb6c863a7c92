package trial

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Behaviour is how a run ended, and what it wrote to its standard output.
type Behaviour struct {
	Failure string // as in "the command fails (exit status 1)"; empty if it succeeded

	tests bool     // each line is a verdict, as in "PASS:TestName"
	lines []string // with their ends
}

// failure says how the run ended, for a run that should have ended in another way.
func (b Behaviour) failure() string {
	if b.Failure == "" {
		return "the command no longer fails"
	}
	for _, line := range b.lines {
		if name, failed := strings.CutPrefix(line, "FAIL:"); failed && b.tests {
			return b.Failure + ", in " + strings.TrimSpace(name)
		}
	}
	return b.Failure
}

// Against returns how b departs from what two or more other runs agree on, or "".
//
// If they wrote the same output, b must write that too. Otherwise their steady words count:
// those that each of them has equally often. So do the order of those, and the number of
// all words, if the runs agree on that.
func (b Behaviour) Against(others []Behaviour) string {
	if len(others) < 2 {
		return ""
	}
	model := others[0]
	agree := func(same func(Behaviour) bool) bool {
		return !slices.ContainsFunc(others[1:], func(other Behaviour) bool { return !same(other) })
	}
	departs := func(same func(Behaviour) bool) bool { return !same(b) && agree(same) }

	if departs(func(x Behaviour) bool { return x.Failure == model.Failure }) {
		return b.failure()
	}
	if slices.Equal(b.lines, model.lines) {
		return ""
	}
	steady := model.counts()
	for _, other := range others[1:] {
		counts := other.counts()
		maps.DeleteFunc(steady, func(word string, n int) bool { return counts[word] != n })
	}
	counts, words := b.counts(), model.words()
	for _, word := range words {
		if n, isSteady := steady[word]; isSteady && counts[word] != n {
			return b.explain(model, word)
		}
	}
	onlySteady := func(x Behaviour) []string {
		return slices.DeleteFunc(x.words(), func(word string) bool { return steady[word] == 0 })
	}
	order := onlySteady(model)
	if departs(func(x Behaviour) bool { return slices.Equal(x.lines, model.lines) }) ||
		departs(func(x Behaviour) bool { return slices.Equal(onlySteady(x), order) }) ||
		departs(func(x Behaviour) bool { return len(x.words()) == len(words) }) {
		return b.explain(model, "")
	}
	return ""
}

func (b Behaviour) words() []string { return strings.Fields(strings.Join(b.lines, "")) }

func (b Behaviour) counts() map[string]int {
	counts := map[string]int{}
	for _, word := range b.words() {
		counts[word]++
	}
	return counts
}

// explain names the first line that differs from the model's, and has the word if one is given.
func (b Behaviour) explain(model Behaviour, word string) string {
	if was, name, ok := strings.Cut(word, ":"); b.tests && ok {
		return fmt.Sprintf("the verdict of %s is no longer %s", name, was)
	}
	quote := func(line string) string {
		if line == "" {
			return "nothing"
		}
		return fmt.Sprintf("%.120q", strings.TrimSuffix(line, "\n"))
	}
	n := max(len(b.lines), len(model.lines))
	got, want := make([]string, n), make([]string, n)
	copy(got, b.lines)
	copy(want, model.lines)
	for i := range n {
		if got[i] != want[i] && strings.Contains(got[i]+want[i], word) {
			return fmt.Sprintf("the output has %s where it had %s", quote(got[i]), quote(want[i]))
		}
	}
	return "the output differs"
}
