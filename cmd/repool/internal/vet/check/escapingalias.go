package check

import (
	"slices"

	"github.com/repool-go/repool/cmd/repool/internal/vet/flow"
)

var escapes = map[flow.Act]struct{ how, cure string }{
	flow.Returned:  {"returned", "return a copy, or leave the Put to the caller"},
	flow.Stored:    {"stored where it outlives the call", "store a copy, or clear the reference before the Put"},
	flow.Sent:      {"sent on a channel", "send a copy, or leave the Put to the receiver"},
	flow.Spawned:   {"given to a goroutine", "wait for the goroutine, give it a copy, or leave the Put to it"},
	flow.Requested: {"the body of a request, which the transport may still read after an error or an early response", "send a copy, or put it when the transport closes the body"},
	flow.Responded: {"the body of a response, which is written after the handler returns", "write a copy, or send a stream whose Close puts it"},
}

func escapingAlias(c *checker) {
	bufferBody(c)
	for _, f := range c.faults(flow.Returned, flow.Stored, flow.Sent, flow.Spawned, flow.Requested, flow.Responded) {
		if f.Act == flow.Spawned && slices.ContainsFunc(c.flow.Faults, func(g flow.Fault) bool { return g.Act == flow.PutAgain && g.Again == f.Put }) {
			continue // the goroutine puts it too: a double-put
		}
		escape := escapes[f.Act]
		if f.Put.Framework != "" {
			c.report(c.start(f.Pos), "the handler's context, or memory from it, is %s, but %s reuses it when the handler returns; copy what is needed first", escape.how, f.Put.Framework).doubt = f.Doubt
			continue
		}
		d := c.report(c.start(f.Pos), "pooled memory is %s, but %s gives it back, so the next user may overwrite it; %s", escape.how, c.describe(f.Put), escape.cure)
		d.doubt = f.Doubt
		c.relatePut(d, f.Put.Pos)
	}
}
