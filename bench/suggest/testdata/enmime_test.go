package enmime_test

import (
	"bytes"
	"strings"
	"testing"

	"github.com/jhillyerd/enmime/v2"
)

// A mail with text, HTML and an attachment of 40 KB is built, and then parsed.
func BenchmarkOrdinaryUse(b *testing.B) {
	text := strings.Repeat("The report for this month is attached. ", 40)
	attachment := bytes.Repeat([]byte{0, 200, 17, 99}, 10_000)
	var mail bytes.Buffer
	for i := 0; i < b.N; i++ {
		part, err := enmime.Builder().From("", "from@example.com").To("", "to@example.com").Subject("Report").
			Text([]byte(text)).HTML([]byte("<p>"+text+"</p>")).AddAttachment(attachment, "application/pdf", "report.pdf").Build()
		if mail.Reset(); err == nil {
			err = part.Encode(&mail)
		}
		if err == nil {
			_, err = enmime.ReadEnvelope(&mail)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
