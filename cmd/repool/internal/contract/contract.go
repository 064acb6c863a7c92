// Package contract lists what library functions do with memory, where their code
// does not show it: it lies in assembly, behind reflection, in another goroutine,
// or in a package that is not being read.
//
// Functions are named as by [types.Func.FullName]. A test looks up every name in
// the real package.
package contract

import (
	"go/types"
	"strings"

	"github.com/repool-go/repool/cmd/repool/internal/source"
)

// An Effect is what a function does with an argument.
type Effect int

const (
	Unlisted Effect = iota

	Reads    // reads a slice of numbers, until it returns
	Fills    // may also write to it
	Appends  // returns it, with more bytes, as its first result
	Streams  // calls Write on a writer, until it returns
	Drains   // calls Read on a reader, until it returns
	Prints   // formats it by reflection, until it returns
	Compares // compares it by reflection, and calls none of its methods
	Takes    // returns what was given to the same sync.Pool, or what its New makes
	Recycles // gives it to a pool
	Keeps    // returns a first result that goes on using it

	ReadsBody // reads the Body of a request or a response

	// The transport reads a request's body in another goroutine. It may go on after an
	// error, and after a response that came early, even once that is closed: see the
	// documentation of http.RoundTripper.
	SendsRequest
	SendsBody
)

// EveryArg is the Arg of a Row that holds for all arguments.
const EveryArg = -1

// A Row is the contract of one function.
type Row struct {
	Effect Effect
	Arg    int    // a receiver is argument 0
	Field  string // for Keeps: the field of the result that uses it, or "" for the whole
}

// Covers reports whether the row says what happens to argument i.
func (r Row) Covers(i int) bool { return r.Effect != Unlisted && (r.Arg == i || r.Arg == EveryArg) }

// Functions is the table. A function whose code shows its effect needs no row.
var Functions = table(map[Row]string{
	{Reads, EveryArg, ""}: `hash/crc32.update hash/crc32.ChecksumIEEE hash/maphash.Bytes`,
	{Reads, 1, ""}:        `(*internal/poll.FD).Write (*internal/poll.FD).Pwrite (*io.pipe).write (*net.pipe).write (*hash/maphash.Hash).Write`,

	{Fills, EveryArg, ""}: `crypto/internal/fips140/drbg.Read crypto/internal/fips140/subtle.XORBytes crypto/internal/sysrand.Read crypto/rand.Read`,
	{Fills, 1, ""}:        `(*internal/poll.FD).Read (*internal/poll.FD).Pread`,

	{Appends, 1, ""}: `(crypto/cipher.AEAD).Open (crypto/cipher.AEAD).Seal (hash.Hash).Sum`,

	{Streams, 1, ""}: `(*html/template.Template).Execute (*html/template.Template).ExecuteTemplate
		(*text/template.Template).Execute (*text/template.Template).ExecuteTemplate`,

	{Prints, 0, ""}: `fmt.Print fmt.Println fmt.Sprint fmt.Sprintln`,
	{Prints, 1, ""}: `fmt.Append fmt.Appendln fmt.Errorf fmt.Fprint fmt.Fprintln fmt.Printf fmt.Sprintf`,
	{Prints, 2, ""}: `fmt.Appendf fmt.Fprintf`,

	{Compares, EveryArg, ""}: `reflect.DeepEqual`,

	{Takes, 0, ""}:    `(*sync.Pool).Get`,
	{Recycles, 1, ""}: `(*sync.Pool).Put (*` + source.Library + `.Pool[T]).Put (*` + source.Library + `.Slices[E]).Put (*` + source.Library + `.Buffers).Put`,

	{Keeps, 0, ""}:     `archive/zip.NewReader compress/lzw.NewReader compress/lzw.NewWriter io.MultiReader io.MultiWriter`,
	{Keeps, 0, "Raw"}:  `crypto/x509.ParseCertificate crypto/x509.ParseCertificateRequest`,
	{Keeps, 0, "Body"}: `net/http.ReadRequest net/http.ReadResponse`,
	{Keeps, 2, "Body"}: `net/http.NewRequest`,
	{Keeps, 3, "Body"}: `net/http.NewRequestWithContext`,

	{ReadsBody, 0, ""}: `(*net/http.Request).Write (*net/http.Response).Write net/http/httputil.DumpRequest net/http/httputil.DumpResponse`,

	{SendsRequest, 1, ""}: `(*net/http.Client).Do (*net/http.Transport).RoundTrip (net/http.RoundTripper).RoundTrip`,
	{SendsBody, 2, ""}:    `net/http.Post`,
	{SendsBody, 3, ""}:    `(*net/http.Client).Post`,
})

func table(names map[Row]string) map[string]Row {
	rows := map[string]Row{}
	for row, list := range names {
		for name := range strings.FieldsSeq(list) {
			rows[name] = row
		}
	}
	return rows
}

// Of returns the row of a function, or of a method of an interface.
func Of(f *types.Func) Row {
	if row, ok := Functions[f.Origin().FullName()]; ok {
		return row
	}
	if recv := f.Signature().Recv(); recv != nil && types.IsInterface(recv.Type()) {
		return byShape[shapeOf(f)]
	}
	return Row{}
}

// byShape has what a method of any interface promises by its name and types. Real
// methods break these promises, so they are only for code that cannot be read.
var byShape = map[string]Row{
	"Read([]uint8) int error":                        {Fills, 1, ""},
	"ReadAt([]uint8 int64) int error":                {Fills, 1, ""},
	"Write([]uint8) int error":                       {Reads, 1, ""},
	"WriteAt([]uint8 int64) int error":               {Reads, 1, ""},
	"WriteTo(io.Writer) int64 error":                 {Streams, 1, ""},
	"ReadFrom(io.Reader) int64 error":                {Drains, 1, ""},
	"Do(*net/http.Request) *net/http.Response error": {SendsRequest, 1, ""},
}

// IsStream reports whether package io forbids a method to keep its argument.
func IsStream(method *types.Func) bool {
	if name := method.Name(); !strings.HasPrefix(name, "Read") && !strings.HasPrefix(name, "Write") {
		return false
	}
	effect := byShape[shapeOf(method)].Effect
	return effect == Reads || effect == Fills
}

func shapeOf(f *types.Func) string {
	words := func(tuple *types.Tuple) string {
		var all []string
		for v := range tuple.Variables() {
			all = append(all, types.Unalias(v.Type()).String())
		}
		return strings.ReplaceAll(strings.Join(all, " "), "[]byte", "[]uint8")
	}
	return f.Name() + "(" + words(f.Signature().Params()) + ") " + words(f.Signature().Results())
}

// IsGet reports whether f, which may be nil, takes a value out of a pool.
func IsGet(f *types.Func) bool {
	return f != nil && (Of(f).Effect == Takes || f.Pkg() != nil && f.Pkg().Path() == source.Library && Lists("Get TryGet Make", f.Name()))
}

// Borrowed has the functions whose first result is not the caller's to give away, and says what it is.
var Borrowed = map[string]string{
	"unsafe.StringData":          "the bytes of a string",
	"syscall.Mmap":               "mapped memory",
	"golang.org/x/sys/unix.Mmap": "mapped memory",
	"(*bufio.Scanner).Bytes":     "the buffer of a bufio.Scanner",
	"(*bufio.Reader).Peek":       "the buffer of a bufio.Reader",
	"(*bufio.Reader).ReadLine":   "the buffer of a bufio.Reader",
	"(*bufio.Reader).ReadSlice":  "the buffer of a bufio.Reader",
}
