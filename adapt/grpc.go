//go:build go1.26

package adapt

import "github.com/repool-go/repool"

// GRPC returns a mem.BufferPool for google.golang.org/grpc that draws on pool.
// To have it serve every client and server, and the proto codec too:
//
//	func init() { experimental.SetDefaultBufferPool(adapt.GRPC(&pool)) }
func GRPC(pool *repool.Slices[byte]) *GRPCPool {
	return &GRPCPool{arrays: pool, headers: repool.Pool[*[]byte]{New: newHeader}}
}

// A GRPCPool is a mem.BufferPool. Make one with [GRPC].
type GRPCPool struct {
	arrays  *repool.Slices[byte]
	headers repool.Pool[*[]byte] // each nil, so that it keeps no array alive
}

// grpcThreshold is the largest capacity that gRPC takes from a pool and does not
// give back. Such a buffer would be an allocation, and would look like a leak.
const grpcThreshold = 1 << 10

// Get returns a buffer of that length. Like those of gRPC's own pools, it is zero
// through its whole capacity.
func (p *GRPCPool) Get(length int) *[]byte {
	array := p.arrays.Make(max(length, grpcThreshold+1))[:length]
	buf := p.headers.Get()
	*buf = array
	return buf
}

// Put gives up buf, and the whole capacity of *buf. A nil buf is ignored.
func (p *GRPCPool) Put(buf *[]byte) {
	if buf == nil {
		return
	}
	p.arrays.Put(*buf)
	*buf = nil
	p.headers.Put(buf)
}

func newHeader() *[]byte { return new([]byte) }
