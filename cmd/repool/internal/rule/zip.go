package rule

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// zipWriter gives a zip.Writer a compressor of the same level from poolio. The pool of
// archive/zip is emptied by collections, and a program that writes archives runs many.
//
//	zip.NewWriter(w)    →    newZipWriter(w), which calls RegisterCompressor
func zipWriter(s *Site) *Candidate {
	call, ok := s.call("archive/zip.NewWriter")
	if !ok || s.Beneath {
		return nil
	}
	return &Candidate{
		Cure: "RegisterCompressor", Saves: 1, Pools: true,
		Advice: "archive/zip makes its compressors again after collections. Those of poolio/flate are kept while they are needed.",
		Fix: func() (source.Change, error) {
			e, top := s.edit(), s.File.File.Name.End()
			name := e.globalFor(call, "newZipWriter")
			err := e.declare(s.Node, fmt.Sprintf(zipHelper, name, e.Import(top, "archive/zip"), e.Import(top, "io"), e.Import(top, poolio+"/flate")))
			e.ReplaceNode(call.Fun, name)
			return *e.Change, err
		},
	}
}

const zipHelper = `// %[1]s is zip.NewWriter, with compressors that are reused.
func %[1]s(w %[3]sWriter) *%[2]sWriter {
	archive := %[2]sNewWriter(w)
	archive.RegisterCompressor(%[2]sDeflate, func(w %[3]sWriter) (%[3]sWriteCloser, error) {
		return %[4]sNewWriter(w, 5) // the level of archive/zip
	})
	return archive
}`
