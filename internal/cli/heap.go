package cli

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// A scan keeps much and makes far more that it drops at once. The collector's default, which lets
// the heap double, runs too often while little is kept, and takes too much memory once much is.
const (
	roomyHeap = 96 << 20
	// leastGrowth and mostGrowth bound the percentage by which the heap may grow between collections.
	leastGrowth, mostGrowth = 40, 1600
)

// paceCollector lets the heap grow to roomyHeap, and past that by leastGrowth, unless the user has set a pace.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	var pace func(struct{})
	pace = func(struct{}) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		debug.SetGCPercent(growthAt(live[0].Value.Uint64()))
		runtime.AddCleanup(new([64]byte), pace, struct{}{}) // It runs after the next collection.
	}
	pace(struct{}{})
}

func growthAt(live uint64) int {
	return min(max(int(100*roomyHeap/max(live, 1))-100, leastGrowth), mostGrowth)
}
