//go:build go1.26

// Package arrays slices and indexes the result of every method that returns a T.
package arrays

import "github.com/repool-go/repool"

type block = *[512]byte

var (
	pool   repool.Pool[block]
	slices repool.Slices[block]
)

func Get() []byte       { return pool.Get()[:0] }
func Index() byte       { return pool.Get()[1] }
func Local() []byte     { return pool.Local().Get()[:0] }
func Slices() []byte    { return slices.Get(1)[0][:0] }
func Make() []byte      { return slices.Make(1)[0][:0] }
func Full(n int) []byte { return pool.Get()[0:n:n] }

func GetAndPut() int {
	b := pool.Get()
	defer pool.Put(b)
	return copy(b[:], "text")
}

func TryGetUntested() []byte {
	b, _ := pool.TryGet()
	return (*[512]byte)(b)[:0]
}

func TryGet() []byte {
	if b, ok := pool.TryGet(); ok {
		return b[:0]
	}
	return nil
}

func TryGetOrNew() []byte {
	b, ok := pool.TryGet()
	if !ok {
		b = new([512]byte)
	}
	return b[:0]
}
