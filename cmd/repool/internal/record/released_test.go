package record

import (
	"testing"

	"github.com/repool-go/repool/internal/released"
)

func TestReleasedKeys(t *testing.T) {
	released.Check(t, "../../../../api/json-profile.txt", released.JSONKeys[Profile]())
}
