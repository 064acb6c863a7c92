//go:build unix

package main

import (
	"os"
	"syscall"
	"time"
)

// The scene listen is a server whose requests are a file. It has no signal handler.
func init() {
	scenes["listen"] = func() {
		fd, _ := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0) // package net takes long to build
		_ = syscall.Bind(fd, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}})
		_ = syscall.Listen(fd, 1)
		for ; ; time.Sleep(5 * time.Millisecond) {
			if _, err := os.Stat(os.Args[2]); err == nil {
				cycle(&paying, 2000)
				_ = os.Remove(os.Args[2])
			}
		}
	}
}
