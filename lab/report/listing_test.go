package report

import (
	"slices"
	"strings"
	"testing"
)

func TestDiffTellsFileNamesFromLines(t *testing.T) {
	var got []Mark
	for _, line := range Diff("diff --git a/x b/x\r\n--- a/x\n+++ b/x\n@@ -1,2 +1,2 @@\n same\n--- a comment of SQL\n+++ b\n") {
		got = append(got, line.Mark)
	}
	if want := []Mark{Heading, Heading, Heading, Heading, "", Removed, Added}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestMarkdownKeepsTextAsText(t *testing.T) {
	const text, escaped = "(*T).F|<b>[x](y)_@me\n#1", `(\*T).F\|\<b\>\[x\](y)\_\@me` + "\uFFFD" + `\#1`
	var out strings.Builder
	err := WriteMarkdown(&out, []Section{{Title: text, Verdict: []string{text}, Tables: []Table{{Title: "T", Columns: Columns("a", ">b"), Blocks: [][]Row{{Cells(Bad, text, "1")}}}}}})
	if want := "### " + escaped + "\n\n- " + escaped + "\n\nT:\n\n| a | b |\n|---|---:|\n| **" + escaped + "** | **1** |\n\n"; err != nil || out.String() != want {
		t.Errorf("%v\n%s", err, &out)
	}
}
