//go:build go1.26

// Package poolio has a buffer, and forms of io's helpers, that reuse memory with
// no Put to get wrong. The packages gzip, zlib, flate and png beneath it do the
// same for the standard packages of those names.
//
// They all follow one rule: pooled memory never leaves its handle. A Buffer,
// Writer or Reader is a small value that is never pooled itself. It borrows its
// memory when it first needs it, gives it back when it is done, and forgets it.
// So a second Close or a late Write cannot reach another user's data, and a
// forgotten Close or Reset only makes garbage.
//
// The one exception is the slice that an [io.Reader] or [io.Writer] is given for
// the length of a call. It holds nothing of another user's, and the contracts of
// those interfaces forbid them to keep it. If the call fails or panics, its memory is
// not reused.
package poolio
