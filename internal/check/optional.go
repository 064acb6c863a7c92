//go:build go1.26

package check

import "strings"

// putIsOptional reports whether p's values need not come back. poolio leaves them
// to the collector if its user forgets a Close or a Reset, and gRPC if a stream is
// cancelled. Neither is a leak.
//
// That holds for the names "poolio" and "grpc", alone or before a slash. The rule
// goes by name because that is all that an alert knows of a pool. The live page and
// deploy/prometheus-rules.yml have it too.
func (p *Pool) putIsOptional() bool {
	name, named := strings.CutPrefix(p.Label, `pool "`)
	family, _, _ := strings.Cut(strings.TrimSuffix(name, `"`), "/")
	return named && (family == "poolio" || family == "grpc")
}
