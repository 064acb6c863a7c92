package allocs

import (
	"strings"
	"testing"
	"time"

	"github.com/google/pprof/profile"
)

func TestCPUGoesToTheRightPart(t *testing.T) {
	p := &profile.Profile{SampleType: []*profile.ValueType{{Type: "samples"}, {Type: "cpu"}}}
	for stack, spent := range map[string]time.Duration{
		"main.work": 1,
		"runtime.memmove runtime.growslice main.work":                            2,
		"runtime.memclrNoHeapPointers runtime.mallocgc main.work":                4,
		"runtime.mallocgcSmallNoscan runtime.newobject main.work":                8,
		"runtime.scanObject runtime.gcAssistAlloc1 runtime.mallocgc main.work":   16,
		"runtime.mallocgc runtime.gcBgMarkWorker":                                32,
		"runtime.wbBufFlush1 runtime.wbBufFlush gcWriteBarrier main.work":        64,
		"runtime.GCPercentOfSomeoneElse example.com/runtime.mallocgc main.other": 128,
	} {
		s := &profile.Sample{Value: []int64{1, int64(spent)}}
		for name := range strings.FieldsSeq(stack) {
			f := &profile.Function{Name: name}
			p.Function, s.Location = append(p.Function, f), append(s.Location, &profile.Location{Line: []profile.Line{{Function: f}}})
		}
		p.Sample = append(p.Sample, s)
	}
	var got CPU
	if got.Add(p); got != (CPU{Total: 255, Collector: 16 + 32 + 64, Allocator: 4 + 8}) || got.IsKnown() {
		t.Errorf("%+v", got)
	}
}
