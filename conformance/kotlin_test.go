//go:build conformance

package conformance

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
	"github.com/whocan-dev/whocan/conformance/internal/probe"
)

func TestKotlin(t *testing.T) {
	t.Parallel()
	var compiler *probe.Kotlin
	compile := func(sub *testing.T, app, work string, sources ...string) (libraries, classes string) {
		libraries, err := probe.Libraries(cached(t, "maven", app))
		must(sub, err)
		if compiler == nil {
			compiler, err = probe.NewKotlin(t.Context(), cached(t, "maven", "kotlin"), filepath.Join(work, "compiler.log"))
			must(sub, err)
			t.Cleanup(compiler.Stop)
		}
		classes = filepath.Join(work, "kotlin")
		must(sub, compiler.Compile(libraries, classes, sources...))
		return libraries, classes
	}

	t.Run("ktor", func(t *testing.T) {
		checkWithMutants(t, "ktor", func(t *testing.T, dir, work string) oracle.Observation {
			libraries, classes := compile(t, "ktor", work, dir, local(t, "probes", "kotlin", "KtorLauncher.kt"))
			cmd := probe.Java(t.Context(), classes+string(os.PathListSeparator)+libraries, "probe.KtorLauncherKt")
			return observeNumbered(t, cmd, work, manyRolesEach())
		})
	})
	t.Run("spring", func(t *testing.T) {
		run := inOneJVM(t, "spring-kotlin")
		checkWithMutants(t, "spring-kotlin", func(t *testing.T, dir, work string) oracle.Observation {
			_, classes := compile(t, "spring-kotlin", work, glob(t, dir, "src/main/*")...)
			return run(t, work, probe.Sources{Dir: dir, Main: "example.Application", Classes: classes})
		})
	})
}
