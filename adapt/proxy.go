//go:build go1.26

package adapt

import "github.com/repool-go/repool"

// Proxy returns a BufferPool for [net/http/httputil.ReverseProxy] that draws on pool.
func Proxy(pool *repool.Slices[byte]) *ProxyPool { return &ProxyPool{pool} }

// A ProxyPool is a [net/http/httputil.BufferPool]. Make one with [Proxy].
type ProxyPool struct{ arrays *repool.Slices[byte] }

// proxyBufferSize is what ReverseProxy allocates when it has no pool.
const proxyBufferSize = 32 << 10

// Get returns a slice of length 32 KiB. It may hold an earlier user's data, which
// ReverseProxy never sends: it writes only what it has just read.
func (p *ProxyPool) Get() []byte { return p.arrays.Get(proxyBufferSize) }

// Put gives up the whole capacity of buf.
func (p *ProxyPool) Put(buf []byte) { p.arrays.Put(buf) }
