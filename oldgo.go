//go:build !go1.26

package repool

// An older Go compiles only this file, and its error has the text.
const _ int = "repool needs Go 1.26 or later"
