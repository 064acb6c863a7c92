package vet_test

import (
	"fmt"

	"github.com/repool-go/repool/cmd/repool/vet"
)

func ExampleDefault() {
	for _, a := range vet.Default() {
		fmt.Println(a.Name)
	}
	// Output:
	// useafterput
	// escapingalias
	// doubleput
	// typemismatch
	// shortlivedpool
}

func ExampleAll() {
	for _, a := range vet.All()[len(vet.Default()):] {
		fmt.Println(a.Name)
	}
	// Output:
	// missingreset
	// boxedput
	// unboundedput
	// neverput
	// neverget
	// pinnedmemory
	// wrongsize
	// foreignput
	// uncertain
}
