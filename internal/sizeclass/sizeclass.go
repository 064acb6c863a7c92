//go:build go1.26

// Package sizeclass rounds sizes in bytes up to classes. Every class is a size
// that the allocator serves without waste. Every power of two from 8 is a class. From
// 128 bytes up, no class is over a quarter larger than a size that it serves.
//
// Small classes are picked from the allocator's own, by the test that writes
// tables.go. Large ones are whole pages, four to each doubling.
package sizeclass

import "math/bits"

//go:generate go test -run TestTables -update

const (
	maxSmallBits = 15
	maxSmall     = 1 << maxSmallBits
	grain        = 8 // divides every class
)

// Of returns the first class that holds size. Class 0 is for size 0.
func Of(size uint) int {
	if size <= maxSmall {
		return int(smallClass[(size+grain-1)/grain])
	}
	// The top three bits of size-1 are 4 to 7: they name the quarter.
	shift := bits.Len(size-1) - 3
	return 4*shift + int((size-1)>>(shift&63)) + (firstLarge - 4*(maxSmallBits-1))
}

const firstLarge = len(smallSize)

// Size returns the bytes in a class.
func Size(class int) int {
	if class < firstLarge {
		return int(smallSize[class])
	}
	large := class - firstLarge
	return (5 + large%4) << (maxSmallBits - 2 + large/4)
}
