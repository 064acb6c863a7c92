package left

import (
	"testing"

	"example.com/app/shared"
)

func TestUse(t *testing.T) { shared.Use(10) }
