// Package sarif writes the part of SARIF 2.1.0 that code scanning reads.
package sarif

import (
	"encoding/json"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"
)

// A Tool is a sub-command, and the kinds of result that it has.
type Tool struct {
	Name  string `json:"name"`
	URI   string `json:"informationUri"`
	Rules []Rule `json:"rules"`
}

// A Rule is a kind of result.
type Rule struct {
	ID      string `json:"id"`
	Short   Text   `json:"shortDescription"`
	Full    Text   `json:"fullDescription"`
	Help    Text   `json:"help"`
	HelpURI string `json:"helpUri"`
}

// NewRule returns the rule that a sentence describes, and a page of the manual explains.
func NewRule(id, sentence, page string) Rule {
	return Rule{id, Text{sentence}, Text{sentence}, Text{"See " + page}, page}
}

// A Result is one finding.
type Result struct {
	Rule      string     `json:"ruleId"`
	Level     string     `json:"level"`
	Message   Text       `json:"message"`
	Locations []Location `json:"locations"`
	Related   []Location `json:"relatedLocations,omitempty"`
}

// A Location is a place in a file. A message links to one by its ID.
type Location struct {
	ID       int `json:"id,omitempty"`
	Physical struct {
		File struct {
			URI string `json:"uri"`
		} `json:"artifactLocation"`
		Region struct {
			Line   int `json:"startLine"`
			Column int `json:"startColumn,omitempty"`
		} `json:"region,omitzero"`
	} `json:"physicalLocation"`
	Message Text `json:"message,omitzero"`
}

// A Text may have links and placeholders.
type Text struct {
	Text string `json:"text"`
}

var escapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `{`, `{{`, `}`, `}}`)

// Plain escapes what SARIF reads as a link, "[i](x)", or as a placeholder, "{0}".
func Plain(text string) Text { return Text{escapes.Replace(text)} }

// At returns a place as Go gives it: the column counts bytes, and may be 0.
func At(file string, line, column int) (l Location) {
	if absolute, err := filepath.Abs(file); err == nil {
		file = absolute
	}
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	if short, err := filepath.Rel(repositoryRoot(), file); err == nil && filepath.IsLocal(short) {
		uri = url.URL{Path: filepath.ToSlash(short)}
	}
	l.Physical.File.URI = uri.String()
	l.Physical.Region.Line, l.Physical.Region.Column = line, columnInRunes(file, line, column)
	return l
}

// columnInRunes returns 0 if the file has no such place, as after a line directive.
func columnInRunes(file string, line, column int) int {
	text, _ := os.ReadFile(file)
	lines := strings.Split(string(text), "\n")
	if line < 1 || line > len(lines) || column < 1 || column > len(lines[line-1]) {
		return 0
	}
	return 1 + utf8.RuneCountInString(lines[line-1][:column-1])
}

// repositoryRoot returns the top of the Git repository, from which code scanning
// finds files. Outside a repository it returns the working directory.
func repositoryRoot() string {
	here, _ := os.Getwd() // without one, every name stays absolute
	for dir := here; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
	}
	return here
}

type (
	log struct {
		Schema  string `json:"$schema"`
		Version string `json:"version"`
		Runs    []run  `json:"runs"`
	}
	run struct {
		Tool        map[string]Tool `json:"tool"`
		Invocations []invocation    `json:"invocations"`
		ColumnKind  string          `json:"columnKind"`
		Results     []Result        `json:"results"`
	}
	invocation struct {
		Successful bool     `json:"executionSuccessful"`
		Notices    []notice `json:"toolExecutionNotifications,omitempty"`
	}
	notice struct {
		Level   string `json:"level"`
		Message Text   `json:"message"`
	}
)

const schema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

// Write writes the log of one run. The faults are what kept it from finding all results.
func Write(w io.Writer, tool Tool, results []Result, faults []string) error {
	ran := invocation{Successful: len(faults) == 0}
	for _, fault := range faults {
		ran.Notices = append(ran.Notices, notice{"error", Plain(fault)})
	}
	out := json.NewEncoder(w)
	out.SetIndent("", "  ")
	out.SetEscapeHTML(false)
	return out.Encode(log{schema, "2.1.0", []run{{map[string]Tool{"driver": tool}, []invocation{ran}, "unicodeCodePoints", append([]Result{}, results...)}}})
}
