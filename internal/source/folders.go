package source

import (
	"encoding/json"
	"io/fs"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/whocan-dev/whocan/frameworks"
)

// This file tells the folders of vendored, built and test code from an application's own.

// folderNames are what tools and frameworks call their folders and the files that mark them.
type folderNames struct {
	// Vendored folders are never read. Built ones are not where they stand beside one of the BuildFiles.
	Vendored, Built, BuildFiles []string
	// Environments mark a folder of installed packages, and Launchers the top of a project.
	Environments, Launchers []string
	// SourceMarks show that a folder holds source, whatever it is called.
	SourceMarks []string
	// SourceSets hold tests where they stand directly under src, and Tests wherever they stand.
	SourceSets, Tests []string
	// A folder with an AppMark and Migrations is a part of the application that is about tests, and no set of them.
	AppMark, Migrations string
}

var names = sync.OnceValue(func() (n folderNames) {
	if err := json.Unmarshal(frameworks.Folders, &n); err != nil {
		panic(err) // The file is built in, and every test of the walk reads it.
	}
	return n
})

func holds(entries []fs.DirEntry, names ...string) bool {
	return slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return slices.Contains(names, e.Name()) })
}

// isEnvironment is false of an environment that was made in the application's own folder.
func isEnvironment(entries []fs.DirEntry) bool {
	n := names()
	return holds(entries, n.Environments...) && !holds(entries, n.Launchers...) && !holds(entries, n.BuildFiles...)
}

// leftOut reports whether a folder holds vendored, built or test code. Names such
// as build and test are ordinary in packages and modules, so they count only beside
// a build file, or directly under src.
func (t *Tree) leftOut(parent, name string, siblings []fs.DirEntry) bool {
	has := func(child string) bool {
		_, err := fs.Lstat(t.fsys, path.Join(parent, name, child))
		return err == nil
	}
	n, inMain, inSrc := names(), strings.Contains("/"+parent+"/", "/src/main/"), path.Base(parent) == "src"
	switch {
	case slices.Contains(n.Vendored, name):
		return true
	case slices.Contains(n.Built, name):
		isSource := slices.ContainsFunc(n.SourceMarks, has) || holds(siblings, n.Launchers...) && !has("lib")
		return holds(siblings, n.BuildFiles...) && !isSource
	case name == "it":
		return inSrc && holds(siblings, "main")
	case slices.Contains(n.SourceSets, name):
		return inSrc && !inMain && !has(n.AppMark)
	case slices.Contains(n.Tests, name):
		return !inMain && (!has(n.AppMark) || !has(n.Migrations))
	}
	// Gradle names a source set of tests after its platform or kind.
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, "Test") && inSrc && has("kotlin")
}
