//go:build !go1.26

package httpreq

import _ "github.com/repool-go/repool" // for its error, which names the Go that is needed
