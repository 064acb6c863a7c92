//go:build go1.26

package codec

import (
	"compress/flate"
	"compress/gzip"
	"hash/crc32"
	"io"
	"unique"

	"github.com/repool-go/repool"
)

// A Compressor is the Writer of a standard package.
type Compressor interface {
	io.WriteCloser
	Flush() error
	Reset(io.Writer)
}

// Compressors pools the Compressors of one format.
//
// A Compressor cannot change its level or its dictionary. So each level has one
// pool for those with no dictionary, and a few that the dictionaries share.
type Compressors struct {
	// New makes a Compressor. The level is valid.
	New func(dst io.Writer, level int, dict []byte) Compressor

	// AfterClose answers a call that follows a successful Close.
	AfterClose func(end *End, op Op, p []byte) error

	pools [levels][1 + dictionaryPools]repool.Pool[*compressor]
}

const (
	levels          = flate.BestCompression - flate.HuffmanOnly + 1
	dictionaryPools = 4
)

// Named gives the pools their name, and returns cs. Call it before any other use.
func (cs *Compressors) Named(name string) *Compressors {
	for level := range cs.pools {
		for i := range cs.pools[level] {
			pool := &cs.pools[level][i]
			pool.Name = name
			pool.New = func() *compressor { return &compressor{home: pool} }
			pool.Keep = func(c *compressor) bool { return !c.sink.Failed }
			pool.Size = func(c *compressor) int { return c.size.Of(c.Compressor) }
		}
	}
	return cs
}

type compressor struct {
	Compressor // writes to sink
	sink       Sink
	dict       dictionary
	size       Size
	home       *repool.Pool[*compressor]
}

func (cs *Compressors) get(dst io.Writer, level int, dict dictionary, header *gzip.Header) *compressor {
	c := cs.pools[level-flate.HuffmanOnly][dict.pool].Get()
	if c.Compressor != nil && c.dict == dict {
		c.Reset(&c.sink)
	} else {
		c.Compressor, c.dict, c.size = cs.New(&c.sink, level, dict.bytes()), dict, Size{}
	}
	c.sink = Sink{Dst: dst}
	if header != nil {
		c.Compressor.(*gzip.Writer).Header = *header
	}
	return c
}

// put makes c forget its user, and gives it back. Reset would do the first, but it
// can clear 640 KiB, which is better done just before the next use.
func (c *compressor) put() {
	if z, ok := c.Compressor.(*gzip.Writer); ok {
		z.Header = gzip.Header{}
	}
	c.sink.Dst = nil
	c.home.Put(c)
}

// A dictionary is a copy that all users of the same bytes share. The zero value
// stands for nil, which zlib does not treat as it does an empty one.
type dictionary struct {
	content unique.Handle[string]
	pool    int
}

func newDictionary(dict []byte) dictionary {
	if dict == nil {
		return dictionary{}
	}
	return dictionary{unique.Make(string(dict)), 1 + int(crc32.ChecksumIEEE(dict)%dictionaryPools)}
}

func (d dictionary) bytes() []byte {
	if d == (dictionary{}) {
		return nil
	}
	return []byte(d.content.Value())
}
