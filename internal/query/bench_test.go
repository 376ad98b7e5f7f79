package query

import (
	"os"
	"testing"

	"github.com/whocan-dev/whocan/internal/scan"
	"github.com/whocan-dev/whocan/internal/source"
)

// BenchmarkApplication times loading the folder that WHOCAN_BENCH_DIR names, and the specification's queries on it.
func BenchmarkApplication(b *testing.B) {
	dir := os.Getenv("WHOCAN_BENCH_DIR")
	if dir == "" {
		b.Skip("set WHOCAN_BENCH_DIR to an application")
	}
	var x *Index
	b.Run("load", func(b *testing.B) {
		for b.Loop() {
			tree, err := source.Open(dir)
			if err == nil {
				x, err = Load(b.Context(), tree, scan.Languages(), nil)
			}
			if err != nil {
				b.Fatal(err)
			}
		}
		b.ReportMetric(float64(x.Files()), "files")
	})
	for _, c := range [][2]string{
		{"annotations", `cpg.annotation.name.dedup.l`},
		{"methods", `cpg.method.name("(?i).*(auth|permission|access|role|check).*").whereNot(_.isExternal).fullName.dedup.l`},
		{"literals", `cpg.literal.code("(?i).*(ADMIN|SUPER|ROOT|SYSTEM).*").dedup.l`},
		{"meta", `cpg.annotation.name("Superadmin").annotation.name("PreAuthorize").nonEmpty`},
		{"uses", `cpg.method.where(_.annotation.name("Superadmin")).fullName.l`},
		{"repeated", `cpg.literal.code("(?i).*(ADMIN|SUPER|ROOT|SYSTEM).*").dedup.l`},
	} {
		b.Run(c[0], func(b *testing.B) {
			run := func(engine Engine) {
				q, err := Parse(c[1])
				if err == nil {
					_, err = engine.Run(b.Context(), q)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
			run(x)
			for b.Loop() {
				if c[0] == "repeated" {
					run(x)
				} else {
					run(&Index{all: x.all}) // This one has an empty cache.
				}
			}
		})
	}
}
