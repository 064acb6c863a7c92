package chart

import (
	"fmt"
	"html"
	"image/color"
	"strings"
	"unicode"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/text"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"
)

const (
	width      = 400 // about a phone's, so that text there keeps its size
	zoom       = 1.5 // of a chart that stands alone
	margin     = 6
	lineHeight = 20 // of the title, and of the legend
	textSize   = 11
)

var (
	ink      = color.NRGBA{0x76, 0x7d, 0x86, 0xff}
	gridLine = draw.LineStyle{Color: color.NRGBA{0x80, 0x88, 0x90, 0x58}, Width: 0.5}

	inkHex = fmt.Sprintf("#%02X%02X%02X", ink.R, ink.G, ink.B)

	// restyle hands the ink over to CSS, and names the fonts that have the
	// metrics of the one that the text was laid out in.
	restyle = strings.NewReplacer(
		"fill:"+inkHex, "fill:currentColor",
		"stroke:"+inkHex, "stroke:currentColor",
		"font-family:Liberation Sans;font-variant:normal;font-weight:normal;font-style:normal",
		"font-family:Arial,Helvetica,Liberation Sans,sans-serif",
	)
)

func lettering(size vg.Length) text.Style {
	return text.Style{
		Color:   ink,
		Font:    font.Font{Typeface: "Liberation", Variant: "Sans", Size: size},
		Handler: plot.DefaultTextHandler,
	}
}

// newPlot returns an empty plot whose grid lines stand in for its axes.
func newPlot() *plot.Plot {
	p := plot.New()
	p.BackgroundColor = nil
	for _, a := range []*plot.Axis{&p.X, &p.Y} {
		for _, s := range []*text.Style{&a.Label.TextStyle, &a.Tick.Label} {
			s.Color, s.Font = ink, lettering(textSize).Font
		}
		a.Label.Padding = 4
		a.Width, a.Tick.Width, a.Tick.Length = 0, 0, 0
	}
	return p
}

// frame draws p, height tall, beneath a title and a legend. The legend shows
// each series by what key draws.
func frame(p *plot.Plot, height vg.Length, title string, series []Series, key func(Style, *draw.Canvas)) (string, error) {
	height += 2*lineHeight + 3*margin
	svg := vgsvg.New(width, height)
	c := draw.Crop(draw.New(svg), margin, -margin, margin, -margin)

	heading := lettering(textSize + 2)
	heading.YAlign = draw.YTop
	c.FillText(heading, vg.Point{X: c.Min.X, Y: c.Max.Y}, title)
	c.Max.Y -= lineHeight
	legend(c, series, key)
	c.Max.Y -= lineHeight + margin
	p.Draw(c)

	var doc strings.Builder
	if _, err := svg.WriteTo(&doc); err != nil {
		return "", err
	}
	// vgsvg's own prologue is not valid within HTML, and has no title.
	_, body, _ := strings.Cut(doc.String(), "<svg")
	_, body, _ = strings.Cut(body, ">")
	element := fmt.Sprintf(
		`<svg xmlns="http://www.w3.org/2000/svg" role="img" width="%g" height="%g" viewBox="0 0 %d %g" color="%s"><title>%s</title>%s`,
		zoom*width, zoom*height, width, height, inkHex, html.EscapeString(title), restyle.Replace(body))
	return strings.Map(allowedInXML, element), nil
}

// legend draws one row along the top of c. The library's legend is a column
// inside the plot, where it hides data.
func legend(c draw.Canvas, series []Series, key func(Style, *draw.Canvas)) {
	const keyWidth, keyHeight, gap = 18, 9, 4
	label := lettering(textSize)
	label.YAlign = draw.YCenter
	x, y := c.Min.X, c.Max.Y-lineHeight/2
	for _, s := range series {
		c.Rectangle = vg.Rectangle{
			Min: vg.Point{X: x, Y: y - keyHeight/2},
			Max: vg.Point{X: x + keyWidth, Y: y + keyHeight/2},
		}
		key(s.Style, &c)
		x += keyWidth + gap
		c.FillText(label, vg.Point{X: x, Y: y + 1}, s.Name)
		x += label.Width(s.Name) + 3*gap
	}
}

func allowedInXML(r rune) rune {
	if unicode.IsControl(r) && r != '\n' && r != '\t' {
		return unicode.ReplacementChar
	}
	return r
}
