module github.com/repool-go/repool

go 1.26
