module github.com/repool-go/repool

// The library needs Go 1.26, and each file says so in its build constraint. From
// 1.21 on, the line below would raise that of every module that uses this one.
go 1.20

// For the library's own tests. It has no effect on a user's program.
godebug default=go1.26
