package input

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/repool-go/repool/internal/lab/unit"
)

var (
	errNotASize = errors.New("is not a size: write it like 4096, 4 KiB or 4 kB")
	errNegative = errors.New("is negative, and a size is 0 or more")
	errFraction = errors.New("is not a whole number of bytes: add its unit, such as KiB, to it or to the column's name")
)

var units = map[string]float64{
	"b": 1, "byte": 1, "bytes": 1,
	"kb": 1e3, "mb": 1e6, "gb": 1e9, "tb": 1e12,
	"kbyte": 1e3, "kbytes": 1e3, "mbyte": 1e6, "mbytes": 1e6, "gbyte": 1e9, "gbytes": 1e9,
	"kilobyte": 1e3, "kilobytes": 1e3, "megabyte": 1e6, "megabytes": 1e6, "gigabyte": 1e9, "gigabytes": 1e9,
	"kibibytes": 1 << 10, "mebibytes": 1 << 20, "gibibytes": 1 << 30,
	"kib": 1 << 10, "mib": 1 << 20, "gib": 1 << 30, "tib": 1 << 40,
	"ki": 1 << 10, "mi": 1 << 20, "gi": 1 << 30, "ti": 1 << 40,
}

// ParseSize returns the bytes that text stands for, which may be up to limit. An
// error is a predicate, to follow the text.
func ParseSize(text string, limit int64) (int64, error) {
	return parseSize(strings.TrimSpace(text), 1, limit)
}

// parseSize takes a number without a unit of its own to be in units of scale.
func parseSize(text string, scale float64, limit int64) (int64, error) {
	if isDigits(text) { // as nearly all are
		if n, err := strconv.Atoi(text); err == nil {
			return toBytes(float64(n), scale, limit)
		}
	}
	number := strings.TrimRightFunc(text, unicode.IsLetter)
	suffix := text[len(number):]
	n, err := parseNumber(strings.TrimSpace(number))
	if err != nil {
		return 0, err
	}
	if suffix != "" {
		if scale = units[strings.ToLower(suffix)]; scale == 0 {
			if prefix := strings.ToUpper(suffix); len(prefix) == 1 && strings.Contains("KMGT", prefix) {
				return 0, fmt.Errorf("is ambiguous: write %siB for powers of 1024, or %[1]sB for powers of 1000", prefix)
			}
			return 0, errNotASize
		}
	}
	return toBytes(n, scale, limit)
}

func toBytes(n, scale float64, limit int64) (int64, error) {
	switch {
	case n < 0:
		return 0, errNegative
	case n*scale > float64(limit):
		return 0, fmt.Errorf("is above the limit of %s", unit.Size(limit))
	case scale == 1 && n != math.Trunc(n):
		return 0, errFraction
	}
	return int64(math.Round(n * scale)), nil
}

// parseNumber reads a number in any convention that leaves no doubt.
func parseNumber(text string) (float64, error) {
	sign := 1.0
	if rest, ok := cutSign(text); ok {
		if text[0] != '+' {
			sign = -1
		}
		text = rest
	}
	if !isDigits(text) {
		var err error
		if text, err = plainNumber(text); err != nil {
			return 0, err
		}
	}
	n, err := strconv.ParseFloat(text, 64)
	if errors.Is(err, strconv.ErrSyntax) {
		return 0, errNotASize
	}
	return sign * n, nil // one out of range is infinite, and so above any limit
}

func cutSign(text string) (rest string, found bool) {
	for _, sign := range []string{"+", "-", "−"} {
		if rest, found = strings.CutPrefix(text, sign); found {
			break
		}
	}
	return rest, found
}

// plainNumber rewrites an unsigned number with a decimal point and no grouping.
func plainNumber(text string) (string, error) {
	whole, fraction, exponent := text, "", ""
	if i := strings.IndexAny(text, "eE"); i >= 0 {
		whole, exponent = text[:i], text[i:]
	}
	// The last point or comma is the decimal mark, unless it is one of several.
	if i := strings.LastIndexAny(whole, ".,"); i >= 0 && strings.IndexByte(whole, whole[i]) == i {
		if whole, fraction = whole[:i], whole[i+1:]; !isDigits(fraction) {
			return "", errNotASize
		}
		if isFirstGroup(whole) && len(fraction) == 3 && exponent == "" {
			return "", fmt.Errorf("is ambiguous: %q could mark thousands or decimals. Save the sizes as plain bytes, without separators", text[i:i+1])
		}
		if whole == "" {
			whole = "0"
		}
	}
	whole, ok := ungroup(whole)
	if !ok {
		return "", errNotASize
	}
	return whole + "." + fraction + exponent, nil
}

// ungroup removes the marks between thousands, if they all are in their place.
func ungroup(text string) (digits string, ok bool) {
	if isDigits(text) {
		return text, true
	}
	for _, mark := range []string{",", ".", " ", "\u00a0", "\u202f", "\u2009", "'", "’", "_"} {
		if first, rest, found := strings.Cut(text, mark); found && isFirstGroup(first) {
			for group := range strings.SplitSeq(rest, mark) {
				if len(group) != 3 || !isDigits(group) {
					return "", false
				}
			}
			return strings.ReplaceAll(text, mark, ""), true
		}
	}
	return "", false
}

func isFirstGroup(text string) bool { return len(text) <= 3 && isDigits(text) && text[0] != '0' }

func isDigits(text string) bool {
	for i := range len(text) {
		if text[i] < '0' || text[i] > '9' {
			return false
		}
	}
	return text != ""
}

// looksLikeSize reports whether text is meant as a size, if perhaps a bad one.
func looksLikeSize(text string) bool {
	_, err := ParseSize(text, math.MaxInt64)
	return !errors.Is(err, errNotASize)
}

// isDash reports whether text is how logs and spreadsheets say "no body".
func isDash(text string) bool { return text == "-" || text == "–" || text == "—" }

// isUnknown reports whether text stands for no value at all.
func isUnknown(text string) bool {
	switch strings.ToLower(text) {
	case "", "null", `\n`, "nil", "none", "na", "n/a", "#n/a", "nan":
		return true
	}
	return false
}
