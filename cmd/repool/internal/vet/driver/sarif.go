package driver

import (
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
)

// These types are the part of SARIF 2.1.0 that code scanning reads.
type (
	sarifLog struct {
		Schema  string     `json:"$schema"`
		Version string     `json:"version"`
		Runs    []sarifRun `json:"runs"`
	}
	sarifRun struct {
		Tool struct {
			Driver sarifDriver `json:"driver"`
		} `json:"tool"`
		Invocations []sarifInvocation `json:"invocations"`
		ColumnKind  string            `json:"columnKind"`
		Results     []sarifResult     `json:"results"`
	}
	sarifDriver struct {
		Name  string      `json:"name"`
		URI   string      `json:"informationUri"`
		Rules []sarifRule `json:"rules"`
	}
	sarifRule struct {
		ID      string    `json:"id"`
		Short   sarifText `json:"shortDescription"`
		Full    sarifText `json:"fullDescription"`
		Help    sarifText `json:"help"`
		HelpURI string    `json:"helpUri"`
	}
	sarifInvocation struct {
		Successful bool          `json:"executionSuccessful"`
		Notices    []sarifNotice `json:"toolExecutionNotifications,omitempty"`
	}
	sarifNotice struct {
		Level   string    `json:"level"`
		Message sarifText `json:"message"`
	}
	sarifResult struct {
		Rule string `json:"ruleId"`
		sarifNotice
		Locations []sarifLocation `json:"locations"`
		Related   []sarifLocation `json:"relatedLocations,omitempty"`
	}
	sarifLocation struct {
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
		Message sarifText `json:"message,omitzero"`
	}
	sarifText struct {
		Text string `json:"text"`
	}
)

const sarifSchema = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"

func writeSARIF(w io.Writer, r result) error {
	root, err := repositoryRoot()
	if err != nil {
		return err
	}
	run := sarifRun{
		Invocations: []sarifInvocation{{Successful: len(r.faults) == 0}},
		ColumnKind:  "unicodeCodePoints",
		Results:     []sarifResult{},
	}
	run.Tool.Driver = sarifDriver{"repool vet", check.Manual, sarifRules()}
	for _, fault := range r.faults {
		run.Invocations[0].Notices = append(run.Invocations[0].Notices, sarifNotice{"error", sarifMessage(fault)})
	}
	for _, f := range r.findings {
		run.Results = append(run.Results, f.sarif(root))
	}
	return writeJSON(w, sarifLog{sarifSchema, "2.1.0", []sarifRun{run}})
}

func sarifRules() (rules []sarifRule) {
	for _, a := range slices.Concat(check.Default, check.Optional) {
		if a == check.Uncertain {
			continue // its findings have the kinds of the others
		}
		doc := sarifText{strings.Replace(a.Doc, "report ", "Reports ", 1) + "."}
		rules = append(rules, sarifRule{check.KindOf(a), doc, doc, sarifText{"See " + a.URL}, a.URL})
	}
	return rules
}

// sarifMessage escapes what SARIF reads as a link, "[i](x)", or as a placeholder, "{0}".
func sarifMessage(text string) sarifText { return sarifText{sarifEscapes.Replace(text)} }

var sarifEscapes = strings.NewReplacer(`\`, `\\`, `[`, `\[`, `]`, `\]`, `{`, `{{`, `}`, `}}`)

func (f finding) sarif(root string) sarifResult {
	result := sarifResult{f.Kind, sarifNotice{"warning", sarifMessage(f.Message)}, []sarifLocation{f.location(root)}, nil}
	if f.isDefault {
		result.Level = "error"
	}
	if f.Put != nil {
		put := f.Put.location(root)
		put.ID, put.Message.Text = 1, "the Put"
		result.Related = []sarifLocation{put}
		result.Message.Text = linkToPut(result.Message.Text, *f.Put)
	}
	return result
}

// linkToPut links the place of the Put in a message to related location 1. Code
// scanning shows only the related locations that the text links to.
func linkToPut(message string, put position) string {
	place := sarifMessage(fmt.Sprintf("%s:%d", filepath.Base(put.File), put.Line)).Text
	mentions := regexp.MustCompile(` `+regexp.QuoteMeta(place)+`\b`).FindAllStringIndex(message, -1)
	if mentions == nil {
		return fmt.Sprintf("%s. The Put is at [%s](1).", message, place)
	}
	last := mentions[len(mentions)-1]
	return fmt.Sprintf("%s [%s](1)%s", message[:last[0]], place, message[last[1]:])
}

func (p position) location(root string) (l sarifLocation) {
	file, _ := filepath.Abs(p.File) // cannot fail, since root was found
	uri := url.URL{Scheme: "file", Path: "/" + strings.TrimPrefix(filepath.ToSlash(file), "/")}
	if short, err := filepath.Rel(root, file); err == nil && filepath.IsLocal(short) {
		uri = url.URL{Path: filepath.ToSlash(short)}
	}
	l.Physical.File.URI = uri.String()
	l.Physical.Region.Line, l.Physical.Region.Column = p.Line, p.columnInRunes()
	return l
}

// columnInRunes converts Go's column, which counts bytes. It returns 0 if the
// file has no such place, as after a line directive.
func (p position) columnInRunes() int {
	text, _ := os.ReadFile(p.File)
	lines := strings.Split(string(text), "\n")
	if p.Line < 1 || p.Line > len(lines) || p.Column < 1 || p.Column > len(lines[p.Line-1]) {
		return 0
	}
	return 1 + utf8.RuneCountInString(lines[p.Line-1][:p.Column-1])
}

// repositoryRoot returns the top of the Git repository, from which code scanning
// finds files. Outside a repository it returns the working directory.
func repositoryRoot() (string, error) {
	here, err := os.Getwd()
	for dir := here; err == nil && dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, ".git")); err == nil {
			return dir, nil
		}
	}
	return here, err
}
