//go:build go1.26

// Package testenv has what the standard tests of compression use of internal/testenv.
package testenv

// Builder names the Go project's build machine that runs the tests. There is none.
func Builder() string { return "" }
