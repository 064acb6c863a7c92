package snippets

import (
	"testing"

	"github.com/repool-go/repool/pooltest"
)

func TestRender(t *testing.T) {
	pooltest.Check(t)
	// use the pools
}
