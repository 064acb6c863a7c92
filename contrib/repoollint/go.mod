module github.com/repool-go/repool/contrib/repoollint

go 1.26.0

require (
	github.com/golangci/plugin-module-register v0.1.2
	github.com/repool-go/repool/cmd/repool v0.0.0
	golang.org/x/tools v0.53.0
)

require (
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
)

replace (
	github.com/repool-go/repool => ../..
	github.com/repool-go/repool/cmd/repool => ../../cmd/repool
	github.com/repool-go/repool/lab => ../../lab
)
