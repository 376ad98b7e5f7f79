//go:build linux || darwin

package main

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"syscall"
	"testing"
	"time"
)

const (
	smallApp   = 1215
	growth     = 10
	mostGrowth = 12
	smallLimit = 200 // Megabytes.
	// fixedApp is the number of endpoints where something else grows.
	fixedApp = 150
)

// BenchmarkScale scans a generated application and one with ten times the endpoints, files or
// URL rules, each in a process of its own, and fails if time or memory grows over twelve times.
func BenchmarkScale(b *testing.B) {
	program := build(b)
	same, fixed := func(n int) int { return n }, func(int) int { return fixedApp }
	for _, kind := range []struct {
		name      string
		generate  func(int) app
		endpoints func(int) int
	}{
		{"spring", metaAnnotatedApp, same}, {"django", djangoApp, same}, {"express", expressApp, same}, {"gin", ginApp, same},
		{"files", appWithFiles, fixed}, {"rules", func(n int) app { return appWithRules(n / 4) }, fixed},
	} {
		b.Run(kind.name, func(b *testing.B) {
			smallDir, largeDir := kind.generate(smallApp).write(b), kind.generate(growth*smallApp).write(b)
			var small, large cost
			for b.Loop() {
				// Both sizes run for about as long, so that they meet the same noise.
				for range growth {
					small.measure(b, program, smallDir)
				}
				large.measure(b, program, largeDir)
			}
			small.check(b, kind.endpoints(smallApp))
			large.check(b, kind.endpoints(growth*smallApp))
			timeRatio, memoryRatio := growth*float64(large.time)/float64(small.time), large.megabytes/small.megabytes
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(timeRatio, "time-ratio")
			b.ReportMetric(memoryRatio, "memory-ratio")
			b.ReportMetric(small.megabytes, "small-MB")
			b.ReportMetric(large.megabytes, "large-MB")
			if timeRatio > mostGrowth || memoryRatio > mostGrowth || small.megabytes >= smallLimit {
				b.Errorf("ten times the input took %.1f times the time and %.1f times the memory, from %.0f MB", timeRatio, memoryRatio, small.megabytes)
			}
		})
	}
}

// appWithFiles has many components that no endpoint needs.
func appWithFiles(files int) app {
	a := metaAnnotatedApp(fixedApp)
	for i := range files {
		a.addJava(fmt.Sprint("Part", i), fmt.Sprintf("@org.springframework.stereotype.Service\npublic class Part%d {\n    int size() { return %[1]d; }\n}", i))
	}
	return a
}

// appWithRules has many URL rules that every request is tested against, and is not in.
func appWithRules(rules int) app {
	a := metaAnnotatedApp(fixedApp)
	var lines strings.Builder
	for i := range rules {
		fmt.Fprintf(&lines, "        requests.requestMatchers(\"/part%d/**\").hasRole(\"PART\");\n", i)
	}
	const file = "src/main/java/example/Security.java"
	a[file] = strings.NewReplacer("requests -> requests\n", "requests -> {\n"+lines.String()+"requests\n", ".permitAll()).build()", ".permitAll(); }).build()").Replace(a[file])
	return a
}

// expressApp guards every endpoint but the first with a middleware of its own.
func expressApp(endpoints int) app {
	a := app{
		"package.json": `{"main": "app.js"}`,
		"guard.js":     "module.exports = (req, res, next) => req.session.user ? next() : res.sendStatus(401)\n",
	}
	main := "const express = require('express')\nconst app = express()\napp.get('/open', (req, res) => res.send('open'))\n"
	for first := 1; first < endpoints; first += handlersPerFile {
		routes := "const router = module.exports = require('express').Router()\nconst guard = require('./guard')\n"
		for i := first; i < min(endpoints, first+handlersPerFile); i++ {
			routes += fmt.Sprintf("router.get('/item%d/:id', guard, (req, res) => res.json({id: req.params.id}))\n", i)
		}
		a[fmt.Sprintf("area%d.js", first)] = routes
		main += fmt.Sprintf("app.use('/area%d', require('./area%[1]d'))\n", first)
	}
	a["app.js"] = main + "app.listen(3000)\n"
	return a
}

// ginApp guards every endpoint but the first by its group.
func ginApp(endpoints int) app {
	const head = "package main\n\nimport \"github.com/gin-gonic/gin\"\n\n"
	a := app{"go.mod": "module example\n"}
	main := head + "func main() {\nr := gin.New()\nr.GET(\"/open\", func(c *gin.Context) { c.String(200, \"open\") })\n"
	for first := 1; first < endpoints; first += handlersPerFile {
		routes := head + fmt.Sprintf("func area%d(g *gin.RouterGroup) {\n", first)
		for i := first; i < min(endpoints, first+handlersPerFile); i++ {
			routes += fmt.Sprintf("g.GET(\"/item%d/:id\", func(c *gin.Context) { c.JSON(200, c.Param(\"id\")) })\n", i)
		}
		a[fmt.Sprintf("area%d.go", first)] = routes + "}\n"
		main += fmt.Sprintf("area%d(r.Group(\"/area%[1]d\", gin.BasicAuth(accounts)))\n", first)
	}
	a["main.go"] = main + "r.Run()\n}\n"
	return a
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
