package missingreset

import (
	"bufio"
	"bytes"
	"encoding/json"
	"hash"
	"io"
	"strconv"
	"sync"

	"github.com/repool-go/repool"

	"shapes/lend"
)

var never, onGet, onPut, mostly, lines, cutLines, sets, clearedSets, hashes, readers, blocks sync.Pool

func neverReset(s string) string {
	b := never.Get().(*bytes.Buffer) // want `missing-reset: this value is used at missingreset.go:\d+ .* never.Put\(b\)`
	defer never.Put(b)
	b.WriteString(s)
	return b.String()
}

func resetOnGet(w io.Writer) {
	b := onGet.Get().(*bytes.Buffer)
	b.Grow(64)
	b.Reset()
	b.WriteTo(w)
	onGet.Put(b)
}

func resetOnPut(v any) {
	b := onPut.Get().(*bytes.Buffer)
	defer func() {
		b.Truncate(0)
		onPut.Put(b)
	}()
	json.NewEncoder(b).Encode(v)
}

func notOnTheErrorPath(r io.Reader) {
	b := mostly.Get().(*bytes.Buffer) // want `missing-reset`
	if _, err := b.ReadFrom(r); err != nil {
		mostly.Put(b)
		return
	}
	b.Reset()
	mostly.Put(b)
}

func throughWrappers() {
	b := lend.GetUnwashed() // want `missing-reset`
	b.WriteByte(0)
	lend.PutUnwashed(b)
}

func wrapperResets() {
	b := lend.Get()
	b.WriteByte(0)
	lend.Put(b)
}

func appended(n int64) {
	p := lines.Get().(*[]byte) // want `missing-reset`
	*p = strconv.AppendInt(*p, n, 10)
	lines.Put(p)
}

func cutFirst(n int64) {
	p := cutLines.Get().(*[]byte)
	*p = strconv.AppendInt((*p)[:0], n, 10)
	cutLines.Put(p)
}

func overwritten(r io.Reader, w io.Writer) {
	p := blocks.Get().(*[]byte)
	n, _ := r.Read(*p)
	w.Write((*p)[:n])
	blocks.Put(p)
}

func staleKeys(key string) bool {
	seen := sets.Get().(map[string]bool) // want `missing-reset`
	defer sets.Put(seen)
	was := seen[key]
	seen[key] = true
	return was
}

func clearedKeys(key string, byHand bool) bool {
	seen := clearedSets.Get().(map[string]bool)
	was := seen[key]
	seen[key] = true
	if byHand {
		for k := range seen {
			delete(seen, k)
		}
	} else {
		clear(seen)
	}
	clearedSets.Put(seen)
	return was
}

func runningHash(data []byte) []byte {
	h := hashes.Get().(hash.Hash) // want `missing-reset`
	defer hashes.Put(h)
	h.Write(data)
	return h.Sum(nil)
}

func rebound(r io.Reader) {
	br := readers.Get().(*bufio.Reader)
	br.Reset(r)
	br.ReadByte()
	readers.Put(br)
}

type request struct {
	User  string
	Admin bool
	tags  []string
	limit int
}

func (r *request) forgetMost() { r.User, r.tags = "", r.tags[:0] }

var partly, wholly, decodedInto, assigned, configured sync.Pool

func fieldForgotten(root bool) bool {
	r := partly.Get().(*request) // want `missing-reset: field Admin of this value`
	r.tags = append(r.tags, r.User)
	if root {
		r.Admin = true
	}
	allowed := r.Admin
	r.forgetMost()
	partly.Put(r)
	return allowed
}

func zeroedWhole(root bool) bool {
	r := wholly.Get().(*request)
	if root {
		r.Admin = true
	}
	allowed := r.Admin
	*r = request{tags: r.tags[:0]}
	wholly.Put(r)
	return allowed
}

func decoded(data []byte) error {
	r := decodedInto.Get().(*request) // want `missing-reset: field User`
	defer decodedInto.Put(r)
	return json.Unmarshal(data, r)
}

func alwaysAssigned(user string) int {
	r := assigned.Get().(*request)
	defer assigned.Put(r)
	r.User = user
	return len(r.User)
}

func settingIsKept() int {
	r := configured.Get().(*request)
	defer configured.Put(r)
	return r.limit
}

var apart sync.Pool

func Begin(tag string) *request {
	r := apart.Get().(*request) // want `missing-reset: field tags`
	r.tags = append(r.tags, tag)
	return r
}

func End(r *request) { apart.Put(r) }

var (
	noHook   repool.Pool[*bytes.Buffer]
	hook     = repool.Pool[*bytes.Buffer]{Reset: (*bytes.Buffer).Reset}
	literal  = repool.Pool[*bytes.Buffer]{Reset: func(b *bytes.Buffer) { b.Reset() }}
	halfHook = repool.Pool[*request]{Reset: func(r *request) { r.User = "" }}
	buffers  repool.Buffers
	slabs    repool.Slices[byte]
)

func hooks() {
	a, b, c := hook.Get(), literal.Get(), buffers.Get()
	d := noHook.Get() // want `missing-reset`
	a.WriteByte(0)
	b.WriteByte(0)
	c.WriteByte(0)
	d.WriteByte(0)
	hook.Put(a)
	literal.Put(b)
	buffers.Put(c)
	noHook.Put(d)
}

func hookForgetsField() {
	r := halfHook.Get() // want `missing-reset: field tags`
	r.User += "x"
	r.tags = append(r.tags, "x")
	halfHook.Put(r)
}

func slicesHaveALength() {
	b := slabs.Get(64) // want `missing-reset`
	b = append(b, 1)
	slabs.Put(b)
}

func slicesCut() {
	slabs.Put(append(slabs.Get(64)[:0], 1))
	slabs.Put(append(slabs.Make(4), 1))
}

// Exported, so that these pools may have been given a New.
var Pools = []*sync.Pool{
	&never, &onGet, &onPut, &mostly, &lines, &cutLines, &sets, &clearedSets, &hashes, &readers, &blocks,
	&partly, &wholly, &decodedInto, &assigned, &configured, &apart,
}
