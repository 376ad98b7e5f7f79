package probe

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A Kotlin compiler stays running, since it takes far longer to start than to compile a small application.
type Kotlin struct {
	*process
}

// Libraries is the class path that Maven left in a project.
func Libraries(project string) (string, error) {
	libraries, err := os.ReadFile(filepath.Join(project, "target", "classpath.txt"))
	if err != nil {
		return "", fmt.Errorf("%w; conformance/run builds the applications", err)
	}
	return strings.TrimSpace(string(libraries)), nil
}

// Java makes a command that runs a brief program.
func Java(ctx context.Context, classPath string, args ...string) *exec.Cmd {
	return exec.CommandContext(ctx, "java", slices.Concat(quickJVM, []string{"-cp", classPath}, args)...)
}

// NewKotlin starts the compiler of a project that Maven has built.
func NewKotlin(ctx context.Context, project, logPath string) (*Kotlin, error) {
	libraries, err := Libraries(project)
	if err != nil {
		return nil, err
	}
	p, err := launch(Java(ctx, libraries, filepath.Join(project, "Compiler.java")), logPath)
	if err != nil {
		return nil, err
	}
	return &Kotlin{p}, nil
}

// Compile puts the classes of some files and folders into a folder. A warning is an error.
func (k *Kotlin) Compile(libraries, classes string, sources ...string) error {
	args := []string{"-no-stdlib", "-no-reflect", "-Werror", "-java-parameters", "-jvm-target", "17", "-cp", libraries, "-d", classes}
	_, err := k.start(strings.Join(append(args, sources...), "\t"))
	return err
}
