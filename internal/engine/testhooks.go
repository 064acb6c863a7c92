//go:build go1.26

package engine

// Only tests call these.

// Sweeping reports whether Age or Shed is at work, or their calls of Evict are.
func (e *Engine[T]) Sweeping() bool { return e.sweeping.Load() }
