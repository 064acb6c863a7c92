module github.com/repool-go/repool/bench

go 1.26.0

require (
	github.com/bytedance/gopkg v0.1.4
	github.com/gorilla/websocket v1.5.3
	github.com/klauspost/cpuid/v2 v2.4.2
	github.com/libp2p/go-buffer-pool v0.1.0
	github.com/repool-go/repool v0.0.0
	github.com/valyala/bytebufferpool v1.0.0
	github.com/yuin/goldmark v1.8.7
	google.golang.org/grpc v1.86.0
	google.golang.org/protobuf v1.36.12
)

require github.com/aclements/go-moremath v0.0.0-20210112150236-f10218a38794 // indirect

require (
	github.com/repool-go/repool/lab v0.0.0
	golang.org/x/net v0.63.0 // indirect
	golang.org/x/perf v0.0.0-20260908200009-22c9c6c9d4da
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
	google.golang.org/genproto/googleapis/rpc v0.0.0-20260921155816-b14227669459 // indirect
)

replace github.com/repool-go/repool => ..

replace github.com/repool-go/repool/lab => ../lab
