//go:build go1.26

package budget

// Only tests call these.

// ForgetReached lets stacks turn private again, without waiting for nearFor.
func (b *Budget) ForgetReached() {
	if b != nil {
		b.reached.Store(0)
	}
}

// Reserved reports whether any private stack has credit.
func (b *Budget) Reserved() bool { return b != nil && b.reserved.Load() > 0 }
