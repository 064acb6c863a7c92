package snippets

import (
	"bufio"
	"sync"
)

func _(readers *sync.Pool) *bufio.Reader {
	//repool:ignore missing-reset the reader keeps unread random bytes on purpose
	r := readers.Get().(*bufio.Reader)
	return r
}
