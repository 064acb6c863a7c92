package input

import (
	"errors"
	"math"
	"slices"
	"strings"

	"github.com/repool-go/repool/lab/unit"
)

// looksLikeSize reports whether text is meant as a size, if perhaps a bad one.
func looksLikeSize(text string) bool {
	_, err := unit.ParseSize(text, math.MaxInt64)
	return !errors.Is(err, unit.ErrNotASize)
}

// isDash reports whether text is how logs and spreadsheets say "no body".
func isDash(text string) bool { return text == "-" || text == "–" || text == "—" }

// isUnknown reports whether text stands for no value at all.
func isUnknown(text string) bool {
	return slices.Contains([]string{"", "null", `\n`, "nil", "none", "na", "n/a", "#n/a", "nan"}, strings.ToLower(text))
}
