//go:build go1.26

// Package wrapper has only generic code, so it inlines nothing of repool itself.
package wrapper

import "github.com/repool-go/repool"

type Pool[T any] struct{ pool repool.Pool[T] }

func (p *Pool[T]) Get() T  { return p.pool.Get() }
func (p *Pool[T]) Put(v T) { p.pool.Put(v) }
