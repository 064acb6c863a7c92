module example.com/app

go 1.26

require github.com/repool-go/repool v0.0.0

replace github.com/repool-go/repool => ../../../../../..
