//go:build go1.26

// Package conformance has only tests. They hold poolio's replacements to the API and
// to the tests of the standard packages, as the toolchain that runs them has them.
package conformance
