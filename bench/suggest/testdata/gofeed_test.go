package gofeed_test

import (
	"strings"
	"testing"

	"github.com/mmcdole/gofeed"
)

// An RSS feed of 30 items is parsed.
func BenchmarkOrdinaryUse(b *testing.B) {
	feed := `<?xml version="1.0" encoding="UTF-8"?><rss version="2.0"><channel><title>News</title><link>https://example.com/</link>` +
		strings.Repeat(`<item><title>Something happened</title><link>https://example.com/1</link><pubDate>Mon, 02 Jan 2006 15:04:05 GMT</pubDate>
<category>world</category><description>A &lt;b&gt;short&lt;/b&gt; account of what happened, and of why it may matter.</description></item>`, 30) + `</channel></rss>`
	parser := gofeed.NewParser()
	for i := 0; i < b.N; i++ {
		if parsed, err := parser.ParseString(feed); err != nil || len(parsed.Items) != 30 {
			b.Fatal(err)
		}
	}
}
