// Package build reads Maven and Gradle files, to tell which modules a repository
// has and what each depends on. It runs neither tool.
package build

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// A Module is a folder with a build file, or the scanned folder if none holds a file.
type Module struct {
	Dir, Name string
	// File is the build file, or "" if there is none.
	File string
	// Dependencies are the artifacts on the main class path, as group:artifact.
	Dependencies []string
	// Versions gives the version of each artifact, parent and plugin that states one.
	Versions map[string]string

	parent string   // The artifact whose dependencies this module inherits.
	shared bool     // Whether the modules below inherit this one's dependencies.
	local  []string // The names of the sibling modules that it depends on.
}

// A Project is the modules of a tree.
type Project struct {
	modules []*Module
	byDir   map[string]*Module
}

// Read finds and reads every build file.
func Read(tree *source.Tree, log *program.Log) *Project {
	p := &Project{byDir: map[string]*Module{}}
	for _, file := range tree.Files {
		var read func(*source.Tree, *Module, []byte) error
		switch name := path.Base(file); {
		case name == "pom.xml":
			read = readMaven
		case name == "build.gradle", name == "build.gradle.kts", name == path.Base(path.Dir(file))+".gradle":
			read = readGradle
		default:
			continue
		}
		module := p.at(path.Dir(file), tree.Name)
		module.File = file
		text, err := tree.Read(file)
		if err == nil {
			err = read(tree, module, text)
		}
		if err != nil {
			log.Add(matrix.Skipped, matrix.Location{File: file}, "The build file was skipped, so its dependencies are not known: %v.", err)
		}
	}
	p.at(".", tree.Name)
	return p
}

func (p *Project) at(dir, rootName string) *Module {
	if p.byDir[dir] == nil {
		p.byDir[dir] = &Module{Dir: dir, Name: path.Base(path.Join(rootName, dir)), Versions: map[string]string{}}
		p.modules = append(p.modules, p.byDir[dir])
	}
	return p.byDir[dir]
}

// Holding returns the innermost module that holds a file.
func (p *Project) Holding(file string) *Module {
	dir := path.Dir(file)
	for p.byDir[dir] == nil {
		dir = path.Dir(dir)
	}
	return p.byDir[dir]
}

// named finds the module with a name that is nearest to another.
func (p *Project) named(name string, near *Module) (best *Module) {
	shared := func(m *Module) (n int) {
		for n < min(len(m.Dir), len(near.Dir)) && m.Dir[n] == near.Dir[n] {
			n++
		}
		return n
	}
	for _, m := range p.modules {
		alike := strings.EqualFold(strings.ReplaceAll(m.Name, "-", ""), strings.ReplaceAll(name, "-", ""))
		if alike && m != near && (best == nil || shared(m) > shared(best)) {
			best = m
		}
	}
	return best
}

// lineage lists a module and those whose dependencies it inherits.
func (p *Project) lineage(m *Module) []*Module {
	line := []*Module{m}
	for parent := p.named(m.parent, m); parent != nil && !slices.Contains(line, parent); parent = p.named(parent.parent, parent) {
		line = append(line, parent)
	}
	for dir := m.Dir; dir != "."; {
		if dir = path.Dir(dir); p.byDir[dir] != nil && p.byDir[dir].shared {
			line = append(line, p.byDir[dir])
		}
	}
	return line
}

// A ClassPath is what one module can see.
type ClassPath struct {
	// Modules starts with the module itself.
	Modules []*Module

	dependencies []string
	versions     [][2]string
}

// ClassPathOf follows a module's dependencies on its siblings.
func (p *Project) ClassPathOf(m *Module) *ClassPath {
	c := &ClassPath{Modules: []*Module{m}}
	for i := 0; i < len(c.Modules); i++ {
		for _, ancestor := range p.lineage(c.Modules[i]) {
			c.dependencies = append(c.dependencies, ancestor.Dependencies...)
			for _, name := range ancestor.local {
				if sibling := p.named(name, ancestor); sibling != nil && !slices.Contains(c.Modules, sibling) {
					c.Modules = append(c.Modules, sibling)
				}
			}
		}
	}
	for _, holder := range slices.Concat(p.lineage(m), c.Modules, []*Module{p.Holding(m.Dir), p.byDir["."]}) {
		first := len(c.versions)
		for artifact, version := range holder.Versions {
			c.versions = append(c.versions, [2]string{artifact, version})
		}
		slices.SortFunc(c.versions[first:], func(a, b [2]string) int { return strings.Compare(a[0], b[0]) })
	}
	return c
}

// Dirs lists the folders of the modules.
func (c *ClassPath) Dirs() []string {
	dirs := make([]string, len(c.Modules))
	for i, m := range c.Modules {
		dirs[i] = m.Dir
	}
	return dirs
}

// Has reports whether a dependency matches a regular expression.
func (c *ClassPath) Has(pattern string) bool {
	re, err := regexp.Compile(pattern)
	return err == nil && slices.ContainsFunc(c.dependencies, re.MatchString)
}

// Version returns the nearest version that is stated for an artifact that matches, or "".
func (c *ClassPath) Version(pattern string) string {
	re, err := regexp.Compile(pattern)
	for _, entry := range c.versions {
		if err == nil && re.MatchString(entry[0]) && entry[1] != "" && entry[1][0] >= '0' && entry[1][0] <= '9' {
			return entry[1]
		}
	}
	return ""
}
