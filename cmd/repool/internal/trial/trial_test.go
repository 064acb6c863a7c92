package trial

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/gocmd/launch"
)

// printing returns a way that prints each text in turn, in small writes, and then the last for ever.
func printing(texts ...string) Way[int] {
	return Way[int]{Run: func(s Streams) (launch.Outcome, *int, error) {
		text, fails := strings.CutPrefix(texts[0], "!")
		texts = texts[min(1, len(texts)-1):]
		for piece := range slices.Chunk([]byte(text), 7) {
			_, _ = s.Out.Write(piece)
		}
		if fails {
			return launch.Outcome{Status: 1}, nil, nil
		}
		return launch.Outcome{}, new(int), nil
	}}
}

func TestDifference(t *testing.T) {
	long := strings.Repeat("line\n", linesKept+linesPerSum+5)
	const passed = "=== RUN   TestA\n--- PASS: TestA (0.00s)\n    --- SKIP: TestA/b (0.00s)\nok  m 0.1s\n"
	for _, c := range []struct {
		tests     bool
		control   []string
		run, want string
	}{
		{false, []string{"a b\n"}, "a b\n", ""},
		{false, []string{"a b\n"}, "a c\n", `has "a c" where it had "a b"`},
		{false, []string{"a b\n"}, "a  b\n", "where it had"},
		{false, []string{"a\n"}, "a\nb", `has "b" where it had nothing`},
		{false, []string{"a\n"}, "!a\n", "exit status 1"},
		{false, []string{"a\n", "!a\n"}, "!a\n", ""},
		{false, []string{"took 3ms\n"}, "took 2.5ms\n", ""},
		{false, []string{"12:01 sum=7\n", "12:02 sum=7\n"}, "12:03 sum=7\n", ""},
		{false, []string{"12:01 sum=7\n", "12:02 sum=7\n"}, "12:03 sum=8\n", "sum=8"},
		{false, []string{"12:01 a\n", "12:02 a\n"}, "12:03 a secret\n", "secret"},
		{false, []string{"1 a b\n", "2 a b\n"}, "3 b a\n", "where it had"},
		{false, []string{"a\nb\nc\n", "b\na\nc\n"}, "c\nb\na\n", ""},
		{false, []string{"a\nb\nc\n", "b\na\nc\n"}, "a\nb\nd\n", `"d"`},
		{false, []string{"a\n", "a\n", "a\n", "b\n"}, "c\n", ""}, // they agreed by luck
		{false, []string{long + "a"}, long + "a", ""},
		{false, []string{long + "a"}, long + "b", "lines-up-to"},
		{true, []string{passed}, "--- SKIP: TestA/b (1s)\nchatter\n--- PASS: TestA (2s)\n", ""},
		{true, []string{passed}, strings.Replace(passed, "PASS", "SKIP", 1), "TestA is no longer PASS"},
		{true, []string{passed}, "!" + strings.Replace(passed, "PASS", "FAIL", 1), "(exit status 1), in TestA"},
	} {
		control := Control[int]{Trial: Trial[int]{Tests: c.tests}, Way: printing(c.control...)}
		run, _ := control.Once(printing(c.run))
		if got, err := control.Difference(run); err != nil || !strings.Contains(got, c.want) || (got == "") != (c.want == "") {
			t.Errorf("%.60q against %.60q: got %q, %v; want %q", c.run, c.control, got, err, c.want)
		}
	}
}

func TestEachWayGoesFirstInTurn(t *testing.T) {
	var order string
	var ways []Way[int]
	for _, name := range []string{"a", "b", "c"} {
		ways = append(ways, Way[int]{name, func(s Streams) (launch.Outcome, *int, error) {
			order += name
			return printing("").Run(s)
		}})
	}
	runs, err := Trial[int]{Progress: io.Discard}.Interleave(4, ways, func(Way[int], Run[int]) bool { return len(order) < 9 })
	if err != nil || order != "abcbcacab" || len(Costs(runs[0])) != 3 {
		t.Error(order, err)
	}
}

func TestTheTailHasTheFailingTest(t *testing.T) {
	others := strings.Repeat("--- PASS: TestB (0s)\n", tailBytes)
	run, err := Trial[int]{Tests: true}.Once(printing(fmt.Sprint("!", others, "its words\n--- FAIL: TestA (0s)\n", others)))
	if err != nil || !strings.Contains(string(run.Tail), "its words") || len(run.Tail) > 4*tailBytes {
		t.Errorf("%v: %d bytes", err, len(run.Tail))
	}
}
