//go:build linux || darwin

package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"
)

const (
	smallApp   = 1215
	growth     = 10
	smallLimit = 200 // Megabytes.
)

// BenchmarkScale scans a generated application and one ten times larger, each in a
// process of its own, and fails if time or memory grows faster than the input.
func BenchmarkScale(b *testing.B) {
	program := filepath.Join(b.TempDir(), "whocan")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	for _, kind := range []struct {
		name     string
		generate func(int) app
	}{{"spring", metaAnnotatedApp}, {"django", djangoApp}} {
		b.Run(kind.name, func(b *testing.B) {
			smallDir, largeDir := kind.generate(smallApp).write(b), kind.generate(growth*smallApp).write(b)
			var small, large cost
			for b.Loop() {
				small.measure(b, program, smallDir)
				large.measure(b, program, largeDir)
			}
			small.check(b, smallApp)
			large.check(b, growth*smallApp)
			timeRatio, memoryRatio := float64(large.time)/float64(small.time), large.megabytes/small.megabytes
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(timeRatio, "time-ratio")
			b.ReportMetric(memoryRatio, "memory-ratio")
			b.ReportMetric(small.megabytes, "small-MB")
			b.ReportMetric(large.megabytes, "large-MB")
			if timeRatio > growth || memoryRatio > growth || small.megabytes >= smallLimit {
				b.Errorf("%d times the input took %.1f times the time and %.1f times the memory, from %.0f MB", growth, timeRatio, memoryRatio, small.megabytes)
			}
		})
	}
}

// A cost is the least processor time and the largest peak of memory over several scans.
type cost struct {
	time      time.Duration
	megabytes float64
	report    string
}

func (c *cost) measure(b *testing.B, program, dir string) {
	c.report = dir + ".json"
	cmd := exec.Command(program, "scan", dir, "--format", "json", "-o", c.report)

	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	if took := cmd.ProcessState.UserTime() + cmd.ProcessState.SystemTime(); c.time == 0 || took < c.time {
		c.time = took
	}
	peak := float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss) / 1024
	if runtime.GOOS == "darwin" {
		peak /= 1024 // It counts bytes there, and kilobytes on Linux.
	}
	c.megabytes = max(c.megabytes, peak)
}

// check makes sure that the scan that was timed did all its work.
func (c *cost) check(b *testing.B, endpoints int) {
	file, err := os.Open(c.report)
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	decoder := json.NewDecoder(file)
	for token, err := decoder.Token(); token != "metrics"; token, err = decoder.Token() {
		if err != nil {
			b.Fatal(err)
		}
	}
	var got metrics
	if err := decoder.Decode(&got); err != nil || got.Exposures != endpoints || got.Protected != endpoints-1 {
		b.Fatalf("the scan of %d endpoints found %+v: %v", endpoints, got, err)
	}
}
