package unit

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// ErrNotASize is the error for text that is not meant as a size.
var ErrNotASize = errors.New("is not a size: write it like 4096, 4 KiB or 4 kB")

var units = map[string]float64{
	"b": 1, "byte": 1, "bytes": 1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kbyte": 1e3, "kbytes": 1e3, "mbyte": 1e6, "mbytes": 1e6, "gbyte": 1e9, "gbytes": 1e9,
	"kilobyte": 1e3, "kilobytes": 1e3, "megabyte": 1e6, "megabytes": 1e6, "gigabyte": 1e9, "gigabytes": 1e9,
	"kibibytes": 1 << 10, "mebibytes": 1 << 20, "gibibytes": 1 << 30,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
}

// BytesIn returns what a unit such as "kib" is worth, or 0 if it is none.
func BytesIn(lowerCase string) float64 { return units[lowerCase] }

// writtenSize matches a sign, a whole part that may have marks between its thousands, a
// decimal mark, a fraction, an exponent and a unit.
var writtenSize = regexp.MustCompile(`^([-−+]?)(\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?:\.\d{3})+|(?:[\pZ'’_]\d{3})+))(?:([.,])(\d+))?([eE][-+]?\d+)?\pZ*(\pL*)$`)

// ParseSize returns the bytes that text stands for, which may be up to limit. An
// error is a predicate, to follow the text.
func ParseSize(text string, limit int64) (int64, error) {
	return ParseScaled(strings.TrimSpace(text), 1, limit)
}

// ParseScaled is ParseSize for text with no space around it. It takes a number without a unit of its own
// to be in units of scale.
func ParseScaled(text string, scale float64, limit int64) (int64, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil && scale == 1 && 0 <= n && n <= limit {
		return n, nil // as nearly all are
	}
	const longest = 400 // the digits of any float64
	m := writtenSize.FindStringSubmatch(text[:min(len(text), longest)])
	if m == nil || len(text) > longest {
		return 0, ErrNotASize
	}
	sign, whole, mark, fraction, exponent, suffix := m[1], m[2], m[3], m[4], m[5], strings.ToLower(m[6])
	if suffix != "" {
		scale = units[suffix]
	}
	digits := strings.FieldsFunc(whole, func(r rune) bool { return r < '0' || r > '9' })
	n, _ := strconv.ParseFloat("0"+strings.Join(digits, "")+"."+fraction+exponent, 64) // infinite if it is out of range
	switch n *= scale; {
	case whole+fraction == "", mark != "" && strings.Contains(whole, mark), scale == 0 && units[suffix+"i"] == 0:
		return 0, ErrNotASize
	case scale == 0:
		return 0, fmt.Errorf("is ambiguous: write %siB for powers of 1024, or %[1]sB for powers of 1000", strings.ToUpper(suffix))
	case len(fraction) == 3 && exponent == "" && whole != "" && len(whole) <= 3 && whole[0] != '0':
		return 0, fmt.Errorf("is ambiguous: %q could mark thousands or decimals. Save the sizes as plain bytes, without separators", mark)
	case n > 0 && sign != "" && sign != "+":
		return 0, errors.New("is negative, and a size is 0 or more")
	case n > float64(limit):
		return 0, fmt.Errorf("is above the limit of %s", Size(limit))
	case scale == 1 && n != math.Trunc(n):
		return 0, errors.New("is not a whole number of bytes: add its unit, such as KiB, to it or to the column's name")
	}
	return int64(math.Round(n)), nil
}
