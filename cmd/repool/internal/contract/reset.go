package contract

import "strings"

// A Resettable is a type whose Reset makes a used value like a new one. A test of package rule
// holds each row to the real library, in the oldest version that the row names and in a recent one.
type Resettable struct {
	Module, Since string // empty in the standard library
	Type          string // as [types.TypeString] writes it
	New           string // its constructors. Unless it is a hash, their first argument is a stream.

	Handle
	Methods string // that leave nothing behind for Reset to miss
	Options string // functions that make further arguments of New, and whose effect Reset keeps

	IsHash      bool // Reset has no argument
	PassesOwn   bool // New returns a stream of its own type as it is
	Waits       bool // Reset waits for goroutines that use the stream, as Close does
	DiesAtClose bool // Reset fails after Close. Reset(nil) frees all that Close would.

	// Stateless has the methods that need no stream. A value that is made with a nil stream,
	// and used only through these, needs no Reset.
	Stateless string
}

const (
	klauspost = "github.com/klauspost/compress"
	brotli    = "github.com/andybalholm/brotli"
	lz4       = "github.com/pierrec/lz4/v4"
	snappy    = "github.com/golang/snappy"

	writing = "Write Flush Close"
)

// Resettables has one row for each type.
var Resettables = []Resettable{
	{Type: "*bufio.Reader", New: "bufio.NewReader bufio.NewReaderSize", PassesOwn: true,
		Handle:  Handle{Stream: "Read", Lends: map[string]string{"WriteTo": "Write"}, Views: strings.Fields("Peek ReadLine ReadSlice")},
		Methods: "Buffered Discard Peek Read ReadByte ReadBytes ReadLine ReadRune ReadSlice ReadString Size UnreadByte UnreadRune WriteTo"},
	{Type: "*bufio.Writer", New: "bufio.NewWriter bufio.NewWriterSize", PassesOwn: true,
		Handle:  Handle{Stream: "Write", Lends: map[string]string{"ReadFrom": "Read"}, Views: []string{"AvailableBuffer"}},
		Methods: "Available AvailableBuffer Buffered Flush ReadFrom Size Write WriteByte WriteRune WriteString"},
	{Type: "hash.Hash", IsHash: true, Methods: "BlockSize Reset Size Sum Write WriteString WriteByte ReadFrom",
		New: "crypto/md5.New crypto/sha1.New crypto/sha256.New crypto/sha256.New224 crypto/sha512.New crypto/sha512.New384"},

	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/zstd.Encoder", New: in(klauspost+"/zstd", "NewWriter"), Waits: true,
		Methods: writing + " ReadFrom", Stateless: "EncodeAll MaxEncodedSize Close",
		Options: in(klauspost+"/zstd", "EncoderLevelFromZstd WithAllLitEntropyCompression WithEncoderConcurrency WithEncoderCRC WithEncoderLevel "+
			"WithLowerEncoderMem WithNoEntropyCompression WithSingleSegment WithWindowSize WithZeroFrames")},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/zstd.Decoder", New: in(klauspost+"/zstd", "NewReader"), Waits: true, DiesAtClose: true,
		Methods: "Read WriteTo Close", Stateless: "DecodeAll Close",
		Options: in(klauspost+"/zstd", "WithDecodeAllCapLimit WithDecoderConcurrency WithDecoderLowmem WithDecoderMaxMemory WithDecoderMaxWindow")},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/s2.Writer", New: in(klauspost+"/s2", "NewWriter"), Waits: true, Methods: writing + " ReadFrom",
		Options: in(klauspost+"/s2", "WriterBestCompression WriterBetterCompression WriterBlockSize WriterConcurrency WriterSnappyCompat")},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/s2.Reader", New: in(klauspost+"/s2", "NewReader"), Methods: "Read ReadByte Skip",
		Options: in(klauspost+"/s2", "ReaderAllocBlock ReaderMaxBlockSize")},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/gzip.Writer", New: in(klauspost+"/gzip", "NewWriter NewWriterLevel"), Methods: writing},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/gzip.Reader", New: in(klauspost+"/gzip", "NewReader"), Methods: "Read WriteTo Multistream Close"},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/flate.Writer", New: in(klauspost+"/flate", "NewWriter"), Methods: writing},
	{Module: klauspost, Since: "v1.17.11", Type: "*" + klauspost + "/zlib.Writer", New: in(klauspost+"/zlib", "NewWriter NewWriterLevel"), Methods: writing},

	{Module: brotli, Since: "v1.1.1", Type: "*" + brotli + ".Writer", New: in(brotli, "NewWriter NewWriterLevel NewWriterOptions"), Methods: writing},
	{Module: brotli, Since: "v1.3.0", Type: "*" + brotli + "/matchfinder.Writer", New: in(brotli, "NewWriterV2"), Methods: "Write Close"},
	{Module: brotli, Since: "v1.3.0", Type: "*" + brotli + ".Reader", New: in(brotli, "NewReader"), Methods: "Read"},

	{Module: lz4, Since: "v4.1.27", Type: "*" + lz4 + ".Writer", New: in(lz4, "NewWriter"), Methods: writing + " ReadFrom"},
	{Module: lz4, Since: "v4.1.27", Type: "*" + lz4 + ".Reader", New: in(lz4, "NewReader"), Methods: "Read WriteTo"},

	{Module: snappy, Since: "v0.0.4", Type: "*" + snappy + ".Writer", New: in(snappy, "NewWriter"), Methods: writing},
	{Module: snappy, Since: "v0.0.4", Type: "*" + snappy + ".Writer", New: in(snappy, "NewBufferedWriter"), Methods: writing},
	{Module: snappy, Since: "v0.0.4", Type: "*" + snappy + ".Reader", New: in(snappy, "NewReader"), Methods: "Read ReadByte"},
}

func in(pkg, names string) string { return pkg + "." + strings.ReplaceAll(names, " ", " "+pkg+".") }

// Lists reports whether a name is one of the words of a list.
func Lists(list, name string) bool { return name != "" && strings.Contains(" "+list+" ", " "+name+" ") }

// ResettableOf returns the row of a constructor, or nil.
func ResettableOf(constructor string) *Resettable {
	for i, r := range Resettables {
		if Lists(r.New, constructor) {
			return &Resettables[i]
		}
	}
	return nil
}
