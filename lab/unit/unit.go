// Package unit writes quantities for people: three significant digits and a
// suffix that keeps the number short. It also reads sizes as people write them.
package unit

import (
	"math"
	"strconv"
	"strings"
)

// A Unit is a ladder of suffixes, each worth step times the one before.
type Unit struct {
	step     float64
	suffixes []string
	decimals int // most digits after the point on the first rung
}

var (
	Nanoseconds = Unit{1000, []string{" ns", " µs", " ms", " s"}, 2}
	Bytes       = Unit{1024, []string{" B", " KiB", " MiB", " GiB", " TiB"}, 0}
	Percent     = Unit{suffixes: []string{"%"}, decimals: 1}
	Times       = Unit{suffixes: []string{"×"}, decimals: 2}
	Count       = Unit{suffixes: []string{""}, decimals: 2}
)

// Format writes v, which is in u's smallest unit.
func (u Unit) Format(v float64) string {
	rung, scale := u.rung(v)
	v /= scale
	decimals := 2
	if rung == 0 {
		decimals = u.decimals
	}
	switch size := math.Abs(v); {
	case size >= 100:
		decimals = 0
	case size >= 10:
		decimals = min(decimals, 1)
	}
	return number(v, decimals) + u.suffixes[rung]
}

type amount interface {
	int | int64 | uint64 | float64
}

// Size writes n bytes.
func Size[N amount](n N) string { return Bytes.Format(float64(n)) }

// Number writes a count.
func Number[N amount](n N) string { return Count.Format(float64(n)) }

// Share writes a part of 1 as a percentage.
func Share(part float64) string { return Percent.Format(100 * part) }

// Plural writes a count and its noun: "1 pool", "2 dashes".
func Plural[N amount](n N, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "sh"):
		noun += "es"
	default:
		noun += "s"
	}
	return Number(n) + " " + noun
}

// Scale returns what the suffix that Format gives v is worth: 1024 for KiB.
func (u Unit) Scale(v float64) float64 {
	_, scale := u.rung(v)
	return scale
}

func (u Unit) rung(v float64) (rung int, scale float64) {
	scale = 1
	for rung < len(u.suffixes)-1 && math.Round(math.Abs(v)/scale) >= u.step {
		rung++
		scale *= u.step
	}
	return rung, scale
}

// number writes v with commas between thousands and no trailing zeros.
func number(v float64, decimals int) string {
	digits := strconv.FormatFloat(math.Abs(v), 'f', decimals, 64)
	s, fraction, _ := strings.Cut(digits, ".")
	for i := len(s) - 3; i > 0; i -= 3 {
		s = s[:i] + "," + s[i:]
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		s += "." + fraction
	}
	if v < 0 && s != "0" {
		s = "-" + s
	}
	return s
}
