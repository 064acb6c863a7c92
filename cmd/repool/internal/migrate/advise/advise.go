// Package advise says where another part of repool would serve better than a Pool.
// Those changes need a person's judgement, so none of them is made.
package advise

import (
	"go/types"
	"slices"
	"strconv"

	"github.com/repool-go/repool/cmd/repool/internal/migrate/find"
	"github.com/repool-go/repool/cmd/repool/internal/migrate/rewrite"
	"github.com/repool-go/repool/cmd/repool/internal/source"
)

const (
	forBuffers = "repool.Buffers lets a burst's large buffers go, with no cap to choose. If the bytes need not be one slice, poolio.Buffer needs no Put."
	forClasses = "One repool.Slices can replace pools that differ only in the size of their buffers."
)

// byType is the advice for a pool of one of these types, or of pointers to it.
var byType = map[string]string{
	"bytes.Buffer":            forBuffers,
	"compress/gzip.Writer":    forCodec("gzip"),
	"compress/gzip.Reader":    forCodec("gzip"),
	"compress/zlib.Writer":    forCodec("zlib"),
	"compress/flate.Writer":   forCodec("flate"),
	"image/png.EncoderBuffer": "poolio/png pools this by itself: import it in place of image/png.",
}

func forCodec(name string) string {
	return "poolio/" + name + " pools these by itself, with no Put: import it in place of compress/" + name + "."
}

// Pool returns the advice for one plan among all, or "".
func Pool(p *rewrite.Plan, all []*rewrite.Plan) string {
	held := heldBy(p)
	if isLadder(p, held, all) {
		return forClasses
	}
	for _, t := range held {
		if advice, ok := byType[types.Unalias(t).String()]; ok {
			return advice
		}
	}
	return ""
}

// heldBy returns what a plan's values are, or point to. A pool that stays may hold several types.
func heldBy(p *rewrite.Plan) (all []types.Type) {
	if p.Element != nil {
		all = append(all, source.Deref(p.Element))
	}
	for _, value := range p.Sources {
		if !value.IsNil() {
			all = append(all, source.Deref(value.Type()))
		}
	}
	return all
}

// isLadder reports whether a plan's pools are size classes: a list of pools of
// buffers, or pools of arrays of several lengths in one file.
func isLadder(p *rewrite.Plan, held []types.Type, all []*rewrite.Plan) bool {
	at := p.Pools[0].At
	list, isList := at.Type().Underlying().(interface{ Elem() types.Type })
	if len(held) == 0 {
		return false
	}
	if isList && !source.IsKind[*types.Pointer](at.Type()) && find.IsPool(source.Deref(list.Elem())) {
		return isBuffer(held[0])
	}
	array, ok := held[0].Underlying().(*types.Array)
	return ok && slices.ContainsFunc(all, func(other *rewrite.Plan) bool {
		return other.Pools[0].At.File.Name == at.File.Name && slices.ContainsFunc(heldBy(other), func(t types.Type) bool {
			another, ok := t.Underlying().(*types.Array)
			return ok && another.Len() != array.Len() && types.Identical(another.Elem(), array.Elem())
		})
	})
}

// isBuffer reports whether t is a slice, an array, or a struct of one slice of bytes and some scalars.
func isBuffer(t types.Type) bool {
	fields, ok := t.Underlying().(*types.Struct)
	if !ok {
		return source.IsKind[*types.Slice](t) || source.IsKind[*types.Array](t)
	}
	rest := slices.DeleteFunc(slices.Collect(fields.Fields()), func(f *types.Var) bool { return source.IsKind[*types.Basic](f.Type()) })
	return len(rest) == 1 && types.Identical(rest[0].Type().Underlying(), types.NewSlice(types.Typ[types.Byte]))
}

const forSlices = "repool.Slices[byte] does this job, with counts and limits."

// byImport is the advice for other pool libraries.
var byImport = map[string]string{
	"github.com/valyala/bytebufferpool":      forBuffers,
	"github.com/oxtoacart/bpool":             forBuffers,
	"github.com/bytedance/gopkg/lang/mcache": forSlices,
	"github.com/libp2p/go-buffer-pool":       forSlices,
}

// A Library is another pool library, and the first place where a package imports it.
type Library struct {
	Path, Advice string
	At           source.Node
}

// Libraries returns the other pool libraries that the files use outside tests.
func Libraries(files []*source.File) (all []Library) {
	for _, f := range files {
		for _, spec := range f.Imports {
			imported, _ := strconv.Unquote(spec.Path.Value)
			advice, ok := byImport[imported]
			if ok && !f.IsTest() && !slices.ContainsFunc(all, func(l Library) bool { return l.Path == imported && l.At.File.Pkg.Dir == f.Pkg.Dir }) {
				all = append(all, Library{imported, advice, f.Root().At(spec)})
			}
		}
	}
	return all
}
