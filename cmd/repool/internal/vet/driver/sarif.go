package driver

import (
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/sarif"
	"github.com/repool-go/repool/cmd/repool/internal/vet/check"
)

func writeSARIF(w io.Writer, r result) error {
	tool := sarif.Tool{Name: "repool vet", URI: check.Manual}
	for _, a := range slices.Concat(check.Default, check.Optional) {
		if a != check.Uncertain { // whose findings have the kinds of the others
			tool.Rules = append(tool.Rules, sarif.NewRule(check.KindOf(a), strings.Replace(a.Doc, "report ", "Reports ", 1)+".", a.URL))
		}
	}
	var results []sarif.Result
	for _, f := range r.findings {
		results = append(results, f.sarif())
	}
	return sarif.Write(w, tool, results, r.faults)
}

func (f finding) sarif() sarif.Result {
	result := sarif.Result{Rule: f.Kind, Level: "warning", Message: sarif.Plain(f.Message), Locations: []sarif.Location{sarif.At(f.File, f.Line, f.Column)}}
	if f.isDefault {
		result.Level = "error"
	}
	if f.Put != nil {
		put := sarif.At(f.Put.File, f.Put.Line, f.Put.Column)
		put.ID, put.Message.Text = 1, "the Put"
		result.Related = []sarif.Location{put}
		result.Message.Text = linkToPut(result.Message.Text, *f.Put)
	}
	return result
}

// linkToPut links the place of the Put in a message to related location 1. Code
// scanning shows only the related locations that the text links to.
func linkToPut(message string, put position) string {
	place := sarif.Plain(fmt.Sprintf("%s:%d", filepath.Base(put.File), put.Line)).Text
	mentions := regexp.MustCompile(` `+regexp.QuoteMeta(place)+`\b`).FindAllStringIndex(message, -1)
	if mentions == nil {
		return fmt.Sprintf("%s. The Put is at [%s](1).", message, place)
	}
	last := mentions[len(mentions)-1]
	return fmt.Sprintf("%s [%s](1)%s", message[:last[0]], place, message[last[1]:])
}
