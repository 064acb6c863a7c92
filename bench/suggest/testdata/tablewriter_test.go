package tablewriter_test

import (
	"fmt"
	"io"
	"testing"

	"github.com/olekukonko/tablewriter"
)

// A table of 40 rows is drawn.
func BenchmarkOrdinaryUse(b *testing.B) {
	var rows [][]string
	for i := 0; i < 40; i++ {
		rows = append(rows, []string{fmt.Sprint("pod-", i), "Running", fmt.Sprint(i, "h"), "a note of a few words"})
	}
	for i := 0; i < b.N; i++ {
		table := tablewriter.NewWriter(io.Discard)
		table.Header("name", "status", "age", "note")
		if err := table.Bulk(rows); err != nil || table.Render() != nil {
			b.Fatal(err)
		}
	}
}
