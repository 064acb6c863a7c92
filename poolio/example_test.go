//go:build go1.26

package poolio_test

import (
	"errors"
	"fmt"
	"log"
	"os"
	"strings"

	"github.com/repool-go/repool"
	"github.com/repool-go/repool/poolio"
)

func ExampleBuffer() {
	var buf poolio.Buffer
	defer buf.Reset()

	fmt.Fprintf(&buf, "%d items\n", 3)
	if _, err := buf.WriteTo(os.Stdout); err != nil {
		log.Print(err)
	}
	// Output: 3 items
}

func ExampleBuffer_secrets() {
	secrets := &repool.Slices[byte]{Name: "poolio/secrets", Wipe: true, Budget: repool.NewBudget(1 << 20)}

	buf := poolio.Buffer{Pool: secrets}
	fmt.Fprint(&buf, "a password")
	buf.Reset() // zeroes the block
	fmt.Println(secrets.Stats().Puts)
	// Output: 1
}

func ExampleBuffer_Detach() {
	var buf poolio.Buffer
	fmt.Fprintln(&buf, "for another goroutine")
	message, done := buf.Detach(), make(chan error)
	go func() {
		_, err := poolio.Copy(os.Stdout, message)
		done <- errors.Join(err, message.Close())
	}()
	if err := <-done; err != nil {
		log.Print(err)
	}
	// Output: for another goroutine
}

func ExampleReadAll() {
	all, err := poolio.ReadAll(strings.NewReader("yours to keep"))
	fmt.Println(string(all), err)
	// Output: yours to keep <nil>
}
