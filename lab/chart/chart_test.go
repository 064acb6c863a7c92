package chart

import (
	"encoding/xml"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/repool-go/repool/lab/unit"
)

// texts draws c, checks that it is well-formed, and returns its text.
func texts(t *testing.T, c Chart) []string {
	t.Helper()
	svg, err := c.SVG()
	if err != nil {
		t.Fatal(err)
	}
	var all []string
	for d := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := d.Token()
		if errors.Is(err, io.EOF) {
			return all
		}
		if err != nil {
			t.Fatal(err)
		}
		if text, ok := token.(xml.CharData); ok {
			all = append(all, string(text))
		}
	}
}

func oneSeries(name string, points ...Point) []Series {
	return []Series{{Name: name, Points: points}}
}

func at(x, y float64) Point { return Point{x, y, y, y} }

func TestLabels(t *testing.T) {
	const markup = `</text><script>alert("&")</script>`
	count, bytes := Axis{Unit: unit.Count}, Axis{Unit: unit.Bytes}
	tests := map[string]struct {
		chart        Chart
		want, absent []string
	}{
		"decades": {
			chart: Lines{X: count, Y: Axis{Unit: unit.Nanoseconds, Log: true}, Series: oneSeries("", at(1, 20), at(2, 3000))},
			want:  []string{"10 ns", "100 ns", "1 µs", "10 µs"},
		},
		"bytes in round steps": {
			chart: Bars{Groups: []string{"group"}, Value: bytes, Series: oneSeries("", at(0, 33<<20))},
			want:  []string{"group", "0 B", "10 MiB", "30 MiB", "33 MiB"},
		},
		"colliding ticks": {
			chart:  Lines{X: Axis{Unit: unit.Bytes, Ticks: []float64{0, 97, 100}}, Y: count, Series: oneSeries("", at(1, 1))},
			want:   []string{"0 B", "100 B"},
			absent: []string{"97 B"},
		},
		"all zero": {
			chart: Bars{Groups: []string{""}, Value: bytes, Series: oneSeries("", at(0, 0))},
			want:  []string{"0 B"},
		},
		"markup stays text": {
			chart: Lines{
				Title: "1" + markup, X: count, Y: count,
				Series: oneSeries("2"+markup, at(1, 1)),
				Marks:  []Mark{{1, "3\x00"}},
			},
			want: []string{"1" + markup, "2" + markup, "3\uFFFD"},
		},
	}
	for name, tt := range tests {
		t.Run(name, func(t *testing.T) {
			got := texts(t, tt.chart)
			for _, s := range tt.want {
				if !slices.Contains(got, s) {
					t.Errorf("no text %q among %q", s, got)
				}
			}
			for _, s := range tt.absent {
				if slices.Contains(got, s) {
					t.Errorf("text %q is drawn", s)
				}
			}
		})
	}
}

func TestUndrawable(t *testing.T) {
	count := Axis{Unit: unit.Count}
	for want, c := range map[string]Chart{
		"no points":   Lines{X: count, Y: count},
		"logarithmic": Lines{X: count, Y: Axis{Unit: unit.Count, Log: true}, Series: oneSeries("", at(1, 0))},
		"finite":      Bars{Groups: []string{""}, Value: count, Series: oneSeries("", at(0, math.NaN()))},
	} {
		if _, err := c.SVG(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got error %v, want one that says %q", err, want)
		}
	}
}

// The restyling depends on how vgsvg spells its output.
func TestPageCanRestyleText(t *testing.T) {
	svg, err := Bars{Title: "t", Groups: []string{""}, Value: Axis{Unit: unit.Count}, Series: oneSeries("s", at(0, 1))}.SVG()
	if err != nil {
		t.Fatal(err)
	}
	texts := strings.Count(svg, "<text")
	for _, style := range []string{"fill:currentColor", "sans-serif"} {
		if got := strings.Count(svg, style); got != texts {
			t.Errorf("%d of %d texts have %s", got, texts, style)
		}
	}
}

func TestHistogramSpansItsValues(t *testing.T) {
	h := Histogram{Unit: unit.Bytes, Series: Series{Points: []Point{{X: 200, Y: 99}, {X: 1 << 20, Y: 1}}}}
	if all := texts(t, h); !slices.Contains(all, "256 B") || !slices.Contains(all, "1 MiB") {
		t.Errorf("labels: %q", all)
	}
	if _, err := (Histogram{}).SVG(); err == nil {
		t.Error("a histogram of nothing was drawn")
	}
}
