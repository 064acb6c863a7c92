package main

import (
	"context"
	"net"
	"sync/atomic"

	"google.golang.org/grpc"
	"google.golang.org/grpc/credentials/insecure"
	"google.golang.org/grpc/experimental"
	"google.golang.org/grpc/mem"
	"google.golang.org/protobuf/types/known/wrapperspb"
)

// The default pool can be set only once. So that one passes each call on, to the pool
// of the echo that is running.
type relay struct {
	to atomic.Pointer[mem.BufferPool]
}

var defaultPool relay

func init() { experimental.SetDefaultBufferPool(&defaultPool) }

func (r *relay) Get(length int) *[]byte { return (*r.to.Load()).Get(length) }
func (r *relay) Put(buf *[]byte)        { (*r.to.Load()).Put(buf) }

var echoService = grpc.ServiceDesc{
	ServiceName: "Echo",
	Methods: []grpc.MethodDesc{{
		MethodName: "Echo",
		Handler: func(_ any, _ context.Context, decode func(any) error, _ grpc.UnaryServerInterceptor) (any, error) {
			message := new(wrapperspb.BytesValue)
			return message, decode(message)
		},
	}},
}

func grpcEcho(pool mem.BufferPool) echo {
	defaultPool.to.Store(&pool)
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	server := grpc.NewServer(grpc.WaitForHandlers(true))
	server.RegisterService(&echoService, nil)
	go func() { _ = server.Serve(listener) }() // the client sees any failure

	conn := must(grpc.NewClient("passthrough:///"+listener.Addr().String(), grpc.WithTransportCredentials(insecure.NewCredentials())))
	return echo{
		send: func(_ int, message []byte) ([]byte, error) {
			var reply wrapperspb.BytesValue
			err := conn.Invoke(context.Background(), "/Echo/Echo", wrapperspb.Bytes(message), &reply)
			return reply.Value, err
		},
		close: func() {
			_ = conn.Close()
			server.Stop()
			defaultPool.to.Store(new(mem.BufferPool(mem.NopBufferPool{}))) // so that pool can be collected
		},
	}
}
