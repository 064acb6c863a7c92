//go:build go1.26

// Package copies copies each type that must not be copied.
package copies

import "github.com/repool-go/repool"

func pool(repool.Pool[int])     {}
func local(repool.Local[int])   {}
func slices(repool.Slices[int]) {}
func buffers(repool.Buffers)    {}
func budget(repool.Budget)      {}
