//go:build go1.26

package poolhttp

import (
	"testing"

	"github.com/repool-go/repool/internal/released"
)

func TestReleasedKeys(t *testing.T) {
	released.Check(t, "../api/json-poolhttp.txt", released.JSONKeys[snapshot]())
}
