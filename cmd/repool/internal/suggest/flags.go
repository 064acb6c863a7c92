package suggest

import (
	"errors"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/repool-go/repool/lab/unit"
)

// A size is a flag's number of bytes.
type size int64

func (s *size) Type() string { return "size" }

func (s *size) String() string {
	if *s == 0 {
		return ""
	}
	return unit.Size(int64(*s))
}

func (s *size) Set(text string) error {
	const least, most = 1 << 20, 1 << 40
	n, err := unit.ParseSize(text, most)
	switch {
	case err != nil:
		return fmt.Errorf("it %w", err)
	case n < least:
		return errors.New("it is under 1 MiB. Give a unit, as in 512MiB")
	}
	*s = size(n)
	return nil
}

// A percent is a flag's part of 1.
type percent float64

func (p *percent) Type() string   { return "percent" }
func (p *percent) String() string { return unit.Share(float64(*p)) }

func (p *percent) Set(text string) error {
	number, hasSign := strings.CutSuffix(text, "%")
	n, err := strconv.ParseFloat(strings.TrimSpace(number), 64)
	if !hasSign || err != nil || n < 0 || math.IsNaN(n) || math.IsInf(n, 0) {
		return errors.New("give a percentage, as in 10%")
	}
	*p = percent(n / 100)
	return nil
}
