package main

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/examples/internal/browser"
	"github.com/repool-go/repool/poolio"
)

const hostileName = `</script><img src=x onerror="document.title='run'">`

// repeat calls f every so often, until stop or the test's end.
func repeat(t *testing.T, interval time.Duration, f func()) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var running sync.WaitGroup
	running.Go(func() {
		for ; ctx.Err() == nil; time.Sleep(interval) {
			f()
		}
	})
	stop = func() { cancel(); running.Wait() }
	t.Cleanup(stop)
	return stop
}

// misuse keeps up a pool for each diagnosis, and three that only resemble a leak.
func misuse(t *testing.T) {
	newBlock := func() *[512]byte { return new([512]byte) }
	var (
		leaking   = &repool.Pool[*[512]byte]{Name: "sessions", New: newBlock}
		tight     = &repool.Pool[*[512]byte]{Name: "rows", New: newBlock, MaxIdle: 16}
		picky     = &repool.Slices[byte]{Name: "uploads", MaxCap: 1 << 10}
		forgotten = &repool.Slices[byte]{Name: "thumbnails", IdleTimeout: -1}
		//repool:ignore short-lived-pool its values are to stay in use
		holding = &repool.Pool[*[512]byte]{Name: "held", New: newBlock}
		aging   = &repool.Pool[*[512]byte]{Name: "reports", New: newBlock, IdleTimeout: 20 * time.Millisecond}
		probed  = &repool.Pool[*[512]byte]{Name: "probed", New: newBlock}
	)
	for range 12 {
		forgotten.Put(make([]byte, 1<<20))
	}
	t.Cleanup(forgotten.Clear)
	holding.GetMany(make([]*[512]byte, 500))
	repeat(t, time.Second, func() {
		batch := make([]*[512]byte, 30)
		aging.GetMany(batch)
		aging.PutMany(batch)
	})
	repeat(t, 20*time.Millisecond, func() {
		leaking.Put(leaking.Get())
		leaking.Get()
		batch := make([]*[512]byte, 20+rand.N(40))
		tight.GetMany(batch)
		tight.PutMany(batch)
		picky.Put(picky.Get(500 + rand.N(4000)))
		probed.TryGet()
		var neverReset poolio.Buffer
		_ = neverReset.WriteByte(0)
	})
}

// article is a JavaScript expression for a pool's part of the page.
func article(name string) string {
	return fmt.Sprintf(`[...document.querySelectorAll("article")].find(a => a.querySelector("h2").textContent === %q)`, name)
}

func TestPage(t *testing.T) {
	b, s := browser.Start(t), startService(t)
	pageURL := "http://" + s.admin + "/debug/pools"
	stopLoad := repeat(t, 5*time.Millisecond, func() {
		var clients sync.WaitGroup
		for range 1 + rand.N(4) {
			clients.Go(func() {
				if err := s.roundTrip(strings.Repeat("under load ", rand.N(2000))); err != nil {
					t.Error(err)
				}
			})
		}
		clients.Wait()
	})
	misuse(t)
	b.Do(t, chromedp.Navigate(pageURL))

	t.Run("figures", func(t *testing.T) {
		figures := article("chunks") + `.querySelectorAll("b")`
		b.Await(t, `parseFloat(%s[0].textContent) > 85 && parseFloat(%[1]s[1].textContent) > 0`, figures)
		b.Await(t, `%s.querySelector(".line").getTotalLength() >= 100`, article("chunks"))
		b.Await(t, `%s.innerText.includes("of 32 MiB, shared by 2 names")`, article("chunks"))
		b.Await(t, `%s.innerText.includes("12 MiB")`, article("thumbnails"))
		b.Await(t, `parseFloat(%s.querySelector("[data-count=dropped] td").textContent) > 0`, article("rows"))
		b.Await(t, `[...document.querySelectorAll("#runtime b")].every(b => /^\d/.test(b.textContent))`)
	})

	t.Run("diagnoses", func(t *testing.T) {
		for pool, want := range map[string]string{
			"sessions":   "Values are taken and not returned",
			"rows":       "A limit causes the misses.*Raise MaxIdle[.]$",
			"thumbnails": "Idle but large: it holds 12 MiB",
			"reports":    "Values are let go before they are needed again",
			"uploads":    "Most values are turned away",
		} {
			b.Await(t, `/^%s.*$/.test(%s.querySelector(".diagnosis").textContent)`, want, article(pool))
		}
		b.Await(t, `[...document.querySelectorAll(".diagnosis")].findLastIndex(d => d.textContent) === 4`) // no others, and these first
	})

	looks := func(t *testing.T, picture string) {
		for _, look := range []struct {
			name, scheme, paper string
			width               int64
		}{
			{"dark", "dark", "rgb(15, 19, 24)", 1200},
			{"phone", "light", "rgb(255, 255, 255)", 360},
			{"light", "light", "rgb(255, 255, 255)", 1200},
		} {
			b.Resize(t, look.width, look.scheme)
			b.Await(t, `getComputedStyle(document.body).backgroundColor === %q`, look.paper)
			b.Await(t, `document.documentElement.scrollWidth <= %d`, look.width)
			b.Screenshot(t, picture+"-"+look.name)
		}
	}
	t.Run("looks", func(t *testing.T) { looks(t, "page") })

	t.Run("the order by bytes", func(t *testing.T) {
		const names = `[...document.querySelectorAll("h2")].map(h => h.textContent)`
		b.Await(t, `(order.value = "bytes", order.onchange(), true)`)
		b.Await(t, `%s[0] === "rows" && %[1]s.indexOf("gzip writers") < %[1]s.indexOf("chunks")`, names)
		b.Await(t, `summary.textContent.includes("values of unknown size")`)
	})

	t.Run("the words, without a mouse", func(t *testing.T) {
		b.Do(t, chromedp.SendKeys(chromedp.CSS("summary"), "\r"))
		b.Await(t, `["Rejected", "Dropped", "Evicted"].every(word => words.innerText.includes(word))`)
	})

	t.Run("hostile names", func(t *testing.T) {
		names := []string{hostileName, "__proto__", strings.Repeat("m", 500), "bad\xff"}
		for _, name := range names {
			(&repool.Pool[int]{Name: name}).Get() //repool:ignore short-lived-pool the Get only lists it
		}
		names[3] = strconv.Quote(names[3])
		for _, name := range names {
			b.Await(t, "%s", article(name))
		}
		b.Await(t, `document.title === "Pools" && !document.querySelector("img")`)
		looks(t, "hostile")
	})

	t.Run("a thousand pools", func(t *testing.T) {
		for i := range 1000 {
			(&repool.Pool[int]{Name: fmt.Sprintf("tenant %03d", i)}).Get() //repool:ignore short-lived-pool the Get only lists it
		}
		const first = `document.querySelector("h2").textContent`
		b.Do(t, chromedp.SendKeys(chromedp.CSS("#filter"), "TENANT"))
		b.Await(t, `%s === "tenant 000" && range.textContent === "1 of 40" && pools.children.length === 25`, first)
		b.Do(t, chromedp.Click(chromedp.CSS("#next")))
		b.Await(t, `%s === "tenant 025"`, first)
		b.Screenshot(t, "thousand")
		b.Do(t, chromedp.SendKeys(chromedp.CSS("#filter"), " 987 "))
		b.Await(t, `%s === "tenant 987" && pools.children.length === 1 && pager.hidden`, first)
		b.Do(t, chromedp.Navigate("about:blank"), chromedp.Navigate(pageURL+"#order=gets&filter=tenant+5"))
		b.Await(t, `%s === "tenant 500" && order.value === "gets" && (order.onchange(), location.hash === "#order=gets&filter=tenant+5")`, first)
		b.Await(t, `(location.hash = "filter=tenant+7", %s === "tenant 700" && order.value === "attention")`, first)
	})

	t.Run("the server goes, and another comes", func(t *testing.T) {
		b.Await(t, `gone.hidden`)
		stopLoad()
		s.stop()
		b.Await(t, `gone.checkVisibility() && gone.textContent.includes("not answering")`)
		b.Screenshot(t, "gone")

		startProcess(t, "-addr", anyPort, "-admin", s.admin)
		b.Await(t, `gone.hidden && empty.checkVisibility() && restarted.checkVisibility()`)
		b.Await(t, `document.querySelector("#runtime .line").getAttribute("d").split(" ").length < 5`) // its history starts afresh
	})

	requests, complaints := b.Seen()
	if len(complaints) > 0 || len(requests) == 0 {
		t.Errorf("%d requests seen, and the console says %q", len(requests), complaints)
	}
	for _, url := range requests {
		if url != pageURL && url != pageURL+"?format=json" && url != "data:," {
			t.Errorf("the page asked for %s", url)
		}
	}
}
