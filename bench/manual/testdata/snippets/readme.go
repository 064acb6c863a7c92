package snippets

import (
	"github.com/repool-go/repool"
)

type Request struct{}

func (*Request) Reset() {}

var requests = repool.Pool[*Request]{
	New:   func() *Request { return new(Request) },
	Reset: (*Request).Reset,
}

func handle() {
	r := requests.Get()
	defer requests.Put(r)
	// use r
}
