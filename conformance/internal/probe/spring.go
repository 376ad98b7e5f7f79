package probe

import (
	"context"
	"encoding/base64"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/conformance/internal/oracle"
)

// SpringBuild says what a JVM needs to run Spring Boot applications.
type SpringBuild struct {
	// Project is a folder that Maven has built, leaving target/classpath.txt.
	Project string
	// Sources, if given, are compiled and take the place of the project's own classes.
	Sources []string
	// LibrariesOnly leaves the project's own classes out, for applications that StartFrom compiles.
	LibrariesOnly bool
	// Probes is the folder of the launcher's sources.
	Probes string
	// Work is a folder for compiled classes and the log.
	Work string
}

// A JVM runs Spring Boot applications, one after another.
type JVM struct {
	*process
	probes []string
}

// quickJVM suits a program that runs briefly on few cores.
var quickJVM = []string{"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xms256m"}

// NewJVM compiles the probes that suit the project's libraries and starts the launcher.
func NewJVM(ctx context.Context, build SpringBuild) (*JVM, error) {
	libraries, err := Libraries(build.Project)
	if err != nil {
		return nil, err
	}
	classes := filepath.Join(build.Work, "classes")
	if err := os.RemoveAll(classes); err != nil {
		return nil, err
	}
	classPath := []string{classes, libraries}
	if len(build.Sources) == 0 && !build.LibrariesOnly {
		classPath = append(classPath, filepath.Join(build.Project, "target", "classes"))
	}
	path := strings.Join(classPath, string(os.PathListSeparator))

	probes := probesFor(libraries)
	args := []string{"-J" + quickJVM[0], "-parameters", "-proc:none", "-nowarn", "-cp", path, "-d", classes}
	for _, name := range append(probes, "Launcher", "Accounts") {
		args = append(args, filepath.Join(build.Probes, name+".java"))
	}
	if output, err := exec.CommandContext(ctx, "javac", append(args, build.Sources...)...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("javac: %w\n%s", err, output)
	}
	p, err := launch(Java(ctx, path, "-Djava.io.tmpdir="+classes, "probe.Launcher"), filepath.Join(build.Work, "server.log"))
	if err != nil {
		return nil, err
	}
	return &JVM{process: p, probes: probes}, nil
}

func probesFor(libraries string) []string {
	stack := "Servlet"
	if strings.Contains(libraries, "spring-webflux-") {
		stack = "Reactive"
	} else if strings.Contains(libraries, "jersey-server-") {
		stack = "Jersey"
	}
	if strings.Contains(libraries, "shiro-spring-") {
		return []string{stack + "Routes", "ShiroUsers"}
	}
	if strings.Contains(libraries, "spring-security-") {
		return []string{stack + "Routes", stack + "Users"}
	}
	return []string{stack + "Routes"}
}

// Sources are the Java files in Dir and More. Classes, if set, is a folder of compiled classes to which they are added.
type Sources struct {
	Dir, Main, Classes string
	More               []string
}

// StartFrom is Start for an application that is yet to be compiled.
func (j *JVM) StartFrom(from Sources, identities []oracle.Identity) (oracle.App, error) {
	sources := slices.Clone(from.More)
	err := filepath.WalkDir(from.Dir, func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".java" {
			sources = append(sources, path)
		}
		return err
	})
	if err != nil {
		return oracle.App{}, err
	}
	return j.Start(from.Main, map[string]string{
		"probe.classes":                         from.Classes,
		"probe.sources":                         strings.Join(sources, string(os.PathListSeparator)),
		"spring.jersey.servlet.load-on-startup": "1",
	}, identities)
}

// Start stops the previous application, and starts the one with this main class.
// The identities sign in by HTTP Basic.
func (j *JVM) Start(mainClass string, settings map[string]string, identities []oracle.Identity) (oracle.App, error) {
	var accounts []string
	for _, identity := range identities {
		if identity.SignedIn {
			account := append([]string{identity.Name}, identity.Permissions...)
			for _, role := range identity.Roles {
				account = append(account, "ROLE_"+role)
			}
			accounts = append(accounts, strings.Join(account, ","))
		}
	}
	fields := []string{
		mainClass + ",probe." + strings.Join(j.probes, ",probe."),
		"--probe.accounts=" + strings.Join(accounts, ";"),
	}
	for key, value := range settings {
		fields = append(fields, "--"+key+"="+value)
	}
	app, err := j.start(strings.Join(fields, "\t"))
	if err != nil {
		return oracle.App{}, err
	}
	for _, identity := range identities {
		if identity.SignedIn {
			// An account's password is its name.
			credentials := base64.StdEncoding.EncodeToString([]byte(identity.Name + ":" + identity.Name))
			setHeader(app, identity.Name, "Authorization", "Basic "+credentials)
		}
	}
	return app, nil
}
