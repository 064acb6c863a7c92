// Package browser drives a headless Chromium, for the tests of pages.
package browser

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/chromedp"
)

var screenshots = flag.String("screenshots", "", "save pictures of the page in this `directory`")

// A Tab is one tab of a headless Chromium.
type Tab struct {
	ctx context.Context

	mu         sync.Mutex
	requests   []string
	complaints []string // exceptions, and breaches of the Content-Security-Policy
}

func findChromium(t *testing.T) string {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	if os.Getenv("REQUIRE_CHROMIUM") != "" {
		t.Fatal("Chromium is not on PATH, and REQUIRE_CHROMIUM is set")
	}
	t.Skip("the page is not tested: Chromium is not on PATH")
	return ""
}

// Start opens a tab until the test ends. It skips the test if there is no Chromium.
func Start(t *testing.T) *Tab {
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(findChromium(t)),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has none for root
	)
	ctx, stopBrowser := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	var listeners sync.WaitGroup
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		listeners.Wait()
	})

	b := &Tab{ctx: ctx}
	b.Resize(t, 1200, "light")
	messages, requests := chromedp.Console(ctx), chromedp.Events(ctx, network.RequestWillBeSent)
	listeners.Go(func() {
		for m, err := range messages {
			if err == nil && m.Source != "network" { // a request may fail: the server is stopped on purpose
				b.note(&b.complaints, m.Text)
			}
		}
	})
	listeners.Go(func() {
		for r, err := range requests {
			if err == nil {
				b.note(&b.requests, r.Request.URL)
			}
		}
	})
	return b
}

func (b *Tab) note(list *[]string, s string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	*list = append(*list, s)
}

// Seen returns the addresses that were asked for, and what the console has said.
func (b *Tab) Seen() (requests, complaints []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return slices.Clone(b.requests), slices.Clone(b.complaints)
}

// Do carries out steps, which must succeed.
func (b *Tab) Do(t *testing.T, steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		t.Fatal(err)
	}
}

// Resize sets the width of the window, and "light" or "dark".
func (b *Tab) Resize(t *testing.T, width int64, scheme string) {
	t.Helper()
	b.Do(t, chromedp.EmulateViewport(width, 600))
	media := emulation.SetEmulatedMediaParams{Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}}}
	if _, err := chromedp.Call(b.ctx, emulation.SetEmulatedMedia, media); err != nil {
		t.Fatal(err)
	}
}

// Await waits for a JavaScript expression to be true. Until then it may throw.
func (b *Tab) Await(t *testing.T, format string, args ...any) {
	t.Helper()
	condition := fmt.Sprintf(format, args...)
	var err error
	for end := time.Now().Add(30 * time.Second); time.Now().Before(end); time.Sleep(50 * time.Millisecond) {
		var holds bool
		if holds, err = chromedp.Run(b.ctx, chromedp.Evaluate[bool]("Boolean("+condition+")")); holds {
			return
		}
	}
	text, _ := chromedp.Run(b.ctx, chromedp.Evaluate[string]("document.body.innerText"))
	t.Fatalf("never true: %s\nLast error: %v\nThe page says:\n%.4000s", condition, err, text)
}

// Screenshot saves a picture, if -screenshots asks for that.
func (b *Tab) Screenshot(t *testing.T, name string) {
	t.Helper()
	if *screenshots == "" {
		return
	}
	png, err := chromedp.Run(b.ctx, chromedp.FullScreenshot(100))
	if err == nil {
		err = os.WriteFile(filepath.Join(*screenshots, name+".png"), png, 0o666)
	}
	if err != nil {
		t.Fatal(err)
	}
}
