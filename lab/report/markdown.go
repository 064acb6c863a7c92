package report

import (
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
)

// markup matches what Markdown would obey within a line. GitHub also links @name and #1, and reads $ as math.
var markup = regexp.MustCompile("[\\\\`*_\\[\\]<>|~&#@$]")

func plain(text string) string { return markup.ReplaceAllString(Printable(text), `\$0`) }

// WriteMarkdown writes sections without their figures and their code, as for a pull request.
// The first is the main one.
func WriteMarkdown(w io.Writer, sections []Section) error {
	var out strings.Builder
	for i, s := range sections {
		fmt.Fprintf(&out, "%s %s\n\n", strings.Repeat("#", 3+min(i, 1)), plain(s.Title))
		if s.Method != "" {
			fmt.Fprintf(&out, "%s\n\n", plain(s.Method))
		}
		for _, sentence := range s.Verdict {
			fmt.Fprintf(&out, "- %s\n", plain(sentence))
		}
		out.WriteString("\n")
		for _, t := range s.Tables {
			fmt.Fprintf(&out, "%s:\n\n%s\n", plain(t.Title), t.markdown())
		}
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func (t Table) markdown() string {
	var head, rule, body strings.Builder
	for _, c := range t.Columns {
		head.WriteString("| " + plain(c.Name) + " ")
		if rule.WriteString("|---"); c.Numeric {
			rule.WriteString(":")
		}
	}
	for _, row := range slices.Concat(t.Blocks...) {
		for _, c := range row {
			text := plain(c.Text)
			if c.Tone == Bad && text != "" {
				text = "**" + text + "**"
			}
			body.WriteString("| " + text + " ")
		}
		body.WriteString("|\n")
	}
	return head.String() + "|\n" + rule.String() + "|\n" + body.String()
}
