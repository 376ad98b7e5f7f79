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
	// The heap may always grow to smallHeap, and to largeHeap if that is no more than mostGrowth percent over what is kept.
	smallHeap, largeHeap = 96 << 20, 156 << 20
	// Past largeHeap it grows by leastGrowth percent.
	leastGrowth, mostGrowth = 18, 150
)

// paceCollector applies those bounds, unless the user has set a pace.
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
	live = max(live, 6<<20)
	toReach := func(heap uint64) int { return int(100*heap/live) - 100 } //nolint:gosec // It is at most a few thousand.
	return max(toReach(smallHeap), min(toReach(largeHeap), mostGrowth), leastGrowth)
}
