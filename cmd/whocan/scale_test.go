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
	program := build(b)
	for _, kind := range []struct {
		name     string
		generate func(int) app
	}{{"spring", metaAnnotatedApp}, {"django", djangoApp}} {
		b.Run(kind.name, func(b *testing.B) {
			smallFiles, largeFiles := kind.generate(smallApp), kind.generate(growth*smallApp)
			smallDir, largeDir := smallFiles.write(b), largeFiles.write(b)
			inputRatio := largeFiles.bytes() / smallFiles.bytes()
			var small, large cost
			for b.Loop() {
				// Both sizes run for about as long, so that they meet the same noise.
				for range growth {
					small.measure(b, program, smallDir)
				}
				large.measure(b, program, largeDir)
			}
			small.check(b, smallApp)
			large.check(b, growth*smallApp)
			timeRatio, memoryRatio := growth*float64(large.time)/float64(small.time), large.megabytes/small.megabytes
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(inputRatio, "input-ratio")
			b.ReportMetric(timeRatio, "time-ratio")
			b.ReportMetric(memoryRatio, "memory-ratio")
			b.ReportMetric(small.megabytes, "small-MB")
			b.ReportMetric(large.megabytes, "large-MB")
			if timeRatio > inputRatio || memoryRatio > inputRatio || small.megabytes >= smallLimit {
				b.Errorf("%.1f times the input took %.1f times the time and %.1f times the memory, from %.0f MB", inputRatio, timeRatio, memoryRatio, small.megabytes)
			}
		})
	}
}

func (a app) bytes() (total float64) {
	for _, text := range a {
		total += float64(len(text))
	}
	return total
}

// A cost is the total time and the largest peak of memory over several scans.
type cost struct {
	time      time.Duration
	megabytes float64
	report    string
}

func (c *cost) measure(b *testing.B, program, dir string) {
	c.report = dir + ".json"
	elapsed, megabytes := timed(b, exec.Command(program, "scan", dir, "--format", "json", "-o", c.report))
	c.time, c.megabytes = c.time+elapsed, max(c.megabytes, megabytes)
}

func build(b *testing.B) string {
	program := filepath.Join(b.TempDir(), "whocan")
	if out, err := exec.Command("go", "build", "-o", program, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	return program
}

// timed runs a command, and gives its wall time and its peak of memory.
func timed(b *testing.B, cmd *exec.Cmd) (elapsed time.Duration, megabytes float64) {
	start := time.Now()
	if out, err := cmd.CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	elapsed, megabytes = time.Since(start), float64(cmd.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/1024
	if runtime.GOOS == "darwin" {
		megabytes /= 1024 // It counts bytes there, and kilobytes on Linux.
	}
	return elapsed, megabytes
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
