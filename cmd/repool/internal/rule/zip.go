package rule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// zipWriter gives a zip.Writer a compressor of the same level from poolio. The pool of
// archive/zip is emptied by collections, and a program that writes archives runs many.
//
//	zw := zip.NewWriter(w)    →    zw := zip.NewWriter(w)
//	                               zw.RegisterCompressor(zip.Deflate, func(w io.Writer) ...
func zipWriter(s *Site) *Candidate {
	call, ok := s.call("archive/zip.NewWriter")
	if !ok || s.Beneath {
		return nil
	}
	return &Candidate{
		Cure: "RegisterCompressor", Saves: 1, Pools: true,
		Advice: "archive/zip makes its compressors again after collections. Those of poolio/flate are kept while they are needed.",
		Fix: func() (source.Change, error) {
			e, l := s.edit(), localAt(s.File, call)
			if l == nil {
				return *e.Change, errors.New("it is not given to a variable, in a statement of its own")
			}
			at := l.stmt.End()
			names := []string{e.Import(at, "archive/zip"), e.Import(at, "io"), e.Import(at, poolio+"/flate")}
			to := source.FirstFree("to", func(name string) bool { return slices.Contains(names, name+".") })
			e.AddLines(at, fmt.Sprintf("%s.RegisterCompressor(%sDeflate, func(%s %sWriter) (%[4]sWriteCloser, error) { return %sNewWriter(%[3]s, 5) })",
				l.name.Name, names[0], to, names[1], names[2]))
			return *e.Change, nil
		},
	}
}
