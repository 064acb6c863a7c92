package fpdf_test

import (
	"fmt"
	"io/ioutil"
	"testing"

	"github.com/go-pdf/fpdf"
)

// An invoice of three pages is written.
func BenchmarkOrdinaryUse(b *testing.B) {
	for i := 0; i < b.N; i++ {
		pdf := fpdf.New("P", "mm", "A4", "")
		pdf.SetFont("Helvetica", "", 10)
		pdf.AddPage()
		for row := 0; row < 100; row++ {
			pdf.CellFormat(120, 7, fmt.Sprint("Article number ", row), "1", 0, "L", false, 0, "")
			pdf.CellFormat(40, 7, fmt.Sprint(row*3, ".00"), "1", 1, "R", false, 0, "")
		}
		if err := pdf.Output(ioutil.Discard); err != nil {
			b.Fatal(err)
		}
	}
}
