//go:build go1.26

package repool

import "github.com/repool-go/repool/internal/release"

// ReleaseToOS lets pools start a collection and hand memory back to the operating
// system, after they have let go of a large part of the heap and no collection has
// followed. It is off by default.
//
// A program that falls quiet runs no collection, so what its pools let go stays
// resident for minutes. With this on, it is back a few seconds after it has aged.
// A program that allocates enough to collect by itself sees no extra collection.
//
// A large part is a quarter of the heap, and at least 8 MiB. A [Pool] without Size
// cannot count bytes. For it, a collection is tried when it lets go of most of its
// values, and less often each time that frees little.
func ReleaseToOS(on bool) { release.Enable(on) }
