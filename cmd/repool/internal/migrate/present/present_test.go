package present

import (
	"os"
	"strings"
	"testing"

	"github.com/repool-go/repool/cmd/repool/internal/apply"
	"github.com/repool-go/repool/internal/released"
	"github.com/repool-go/repool/lab/report"
)

func TestReleasedKeys(t *testing.T) {
	released.Check(t, "../../../../../api/json-migrate.txt", released.JSONKeys[document]())
}

// example has every key of the JSON.
func example() *Result {
	return &Result{
		Pools: []Pool{
			{Declared: "app.buffers", Position: Position{"a.go", 3}, Moves: true, Type: "*bytes.Buffer", Name: "app.buffers", Sized: true, Advice: "One."},
			{Declared: "app.Client.items", Position: Position{"a.go", 9}, Moves: true, Type: "*item"},
			{Declared: "app.mixed", Position: Position{"b\x1b[2J.go", 5}, Reason: "it holds several types"},
		},
		Libraries: []Library{{"example.com/pool", Position{"a.go", 1}, "Two."}},
		Patch: &apply.Summary{Files: []string{"go.mod", "a.go"}, Diff: "diff --git a/go.mod b/go.mod\n", Written: true,
			GoLines: []apply.GoLine{{File: "go.mod", From: "1.24", To: "1.26"}}, Notes: []string{"Three."}},
		Error: "four",
	}
}

func TestVersion1IsStillWritten(t *testing.T) {
	got, err := example().JSON()
	if want, _ := os.ReadFile("testdata/v1.json"); err != nil || string(got) != string(want) {
		t.Errorf("%v\n%s", err, got)
	}
	if empty, _ := new(Result).JSON(); !strings.Contains(string(empty), `"pools": []`) {
		t.Errorf("%s", empty)
	}
}

func TestReport(t *testing.T) {
	var text strings.Builder
	example().Print(report.Printer{Out: &text})
	for _, want := range []string{"2 of 3 pools moved to repool, and 1 must stay.", "no Name", "It holds several types.", "(a.go:3): One.", "(a.go:1): Two.", "Wrote go.mod, a.go."} {
		if !strings.Contains(text.String(), want) || strings.Contains(text.String(), "\x1b") {
			t.Fatalf("no %q in:\n%s", want, &text)
		}
	}
}
