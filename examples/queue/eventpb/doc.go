// Package eventpb has the messages of the queue example. Generating it needs
// protoc and protoc-gen-go.
package eventpb

//go:generate protoc --go_out=. --go_opt=paths=source_relative event.proto
