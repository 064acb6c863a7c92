package excelize_test

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/xuri/excelize/v2"
)

// A workbook of 100 rows is written, and read back.
func BenchmarkOrdinaryUse(b *testing.B) {
	var file bytes.Buffer
	for i := 0; i < b.N; i++ {
		book := excelize.NewFile()
		for row := 1; row <= 100; row++ {
			if err := book.SetSheetRow("Sheet1", fmt.Sprint("A", row), &[]any{row, "an article", 2.5, true}); err != nil {
				b.Fatal(err)
			}
		}
		if file.Reset(); book.Write(&file) != nil {
			b.Fatal("cannot write")
		}
		read, err := excelize.OpenReader(&file)
		if err != nil {
			b.Fatal(err)
		}
		if rows, err := read.GetRows("Sheet1"); err != nil || len(rows) != 100 {
			b.Fatal(err)
		}
	}
}
