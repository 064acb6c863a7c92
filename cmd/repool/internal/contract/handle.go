package contract

import (
	"go/types"
	"slices"
	"strings"
)

// A Handle is a type whose memory is reached only through its methods.
type Handle struct {
	// Lends has the methods that lend the memory to their first argument, and the method
	// of that argument which gets it.
	Lends map[string]string

	Stream string   // the method of its constructor's first argument that it lends the memory to, or ""
	Views  []string // the methods whose first result is a slice of the memory
}

// Buffer is bytes.Buffer.
var Buffer = &Handle{Lends: map[string]string{"WriteTo": "Write", "ReadFrom": "Read"}}

// BufferWithViews is Buffer where its memory is to be reused, and so the slices that show it count.
var BufferWithViews = &Handle{Lends: Buffer.Lends, Views: []string{"Bytes", "Next"}}

// Codecs has the standard packages that poolio stands in for, and the types that differ there.
var Codecs = map[string][]string{
	"compress/flate": {"Writer", "decompressor"},
	"compress/gzip":  {"Writer", "Reader"},
	"compress/zlib":  {"Writer", "reader"},
	"image/png":      {"Encoder"},
}

// IgnoresBoundaries reports whether the Read or Write of a type has the same effect however the
// bytes are divided among calls. One that passes its slice on does so if the next one does.
func IgnoresBoundaries(receiver types.Type, method string) bool {
	name := strings.TrimPrefix(nameOf(receiver), "*")
	isHash := strings.HasPrefix(name, "hash/") || strings.HasPrefix(name, "crypto/") && strings.HasSuffix(strings.ToLower(name), ".digest")
	return slices.Contains(byteStreams[method], name) || isHash && method == "Write"
}

var byteStreams = map[string][]string{
	"Write": strings.Fields(`bufio.Writer bytes.Buffer crypto/internal/fips140/hmac.HMAC io.discard io.multiWriter
		net/http/httptest.ResponseRecorder os.File strings.Builder`),
	"Read": strings.Fields(`bufio.Reader bytes.Buffer bytes.Reader compress/flate.decompressor compress/gzip.Reader
		compress/zlib.reader io.eofReader io.LimitedReader io.multiReader io.SectionReader io.teeReader os.File strings.Reader`),
}
