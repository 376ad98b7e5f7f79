// Package build reads Maven and Gradle files, to tell which modules a repository
// has and what each depends on. It runs neither tool.
package build

import (
	"cmp"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// A Module is a folder with a build file, or the scanned folder if none holds a file.
type Module struct {
	Dir, Name string
	// File is the build file, or "" if there is none.
	File string
	// Dependencies are the artifacts that the build file puts on the main class path, as group:artifact.
	Dependencies []string
	// Versions gives the version of each artifact, parent and plugin that states one, as it is written.
	Versions map[string]string

	group, parent string // The parent is the group:artifact that this module inherits from.
	path          string // The name that Gradle's settings give it.
	properties    map[string]string
	own           scope
	below         scope             // What every module in a folder below inherits.
	managed       map[string]string // The scope of each artifact whose declaration states none.
}

// A scope is the dependencies that a stretch of a build file declares.
type scope struct {
	dependencies []dependency
	excluded     []string
}

type dependency struct {
	id          string // It is group:artifact, or the path of a Gradle project, which starts with a colon.
	scope       string
	optional    bool
	conditional bool     // It is declared in a branch of a script.
	excluded    []string // Patterns for group:artifact.
}

// A Project is the modules of a tree.
type Project struct {
	modules []*Module
	byDir   map[string]*Module
	tree    *source.Tree
}

// Read finds and reads every build file.
func Read(tree *source.Tree, log *program.Log) *Project {
	p := &Project{byDir: map[string]*Module{}, tree: tree}
	p.at(".")
	gradle := newGradleReader(p)
	for _, file := range tree.Files {
		var read func(*Module, []byte) error
		switch name := path.Base(file); {
		case name == "pom.xml":
			read = readMaven
		case name == "build.gradle", name == "build.gradle.kts", strings.TrimSuffix(name, ".kts") == path.Base(path.Dir(file))+".gradle":
			read = gradle.read
		default:
			continue
		}
		module := p.at(path.Dir(file))
		module.File = file
		text, err := tree.Read(file)
		if err == nil {
			err = read(module, text)
		}
		if err != nil {
			log.Add(matrix.Skipped, matrix.Location{File: file}, "The build file was skipped, so its dependencies are not known: %v.", err)
		}
	}
	for _, m := range p.modules {
		for _, d := range m.own.dependencies {
			if d.scope != "test" && d.id[0] != ':' {
				m.Dependencies = append(m.Dependencies, d.id)
			}
		}
	}
	return p
}

func (p *Project) at(dir string) *Module {
	if p.byDir[dir] == nil {
		p.byDir[dir] = &Module{Dir: dir, Name: path.Base(path.Join(p.tree.Name, dir)), Versions: map[string]string{}, properties: map[string]string{}, managed: map[string]string{}}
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

var separators = strings.NewReplacer("-", "", "_", "", "/", ":")

// fit is 0 if a module is not the one that an id names, and higher the surer it is.
func (m *Module) fit(id string) int {
	group, name := id[:max(0, strings.LastIndexByte(id, ':'))], id[strings.LastIndexByte(id, ':')+1:]
	if !strings.HasPrefix(id, ":") {
		if name == m.Name && (group == m.group || m.group == "" || strings.Contains(group+m.group, "$")) {
			return 1
		}
		return 0
	}
	// Generated accessors spell a name in camel case.
	loose := func(text string) string { return strings.ToLower(separators.Replace(text)) }
	switch {
	case id == ":": // The root of a build.
		if m.path == "" && m.group == "" {
			return 1
		}
	case loose(m.path) == loose(id):
		return 3
	case strings.HasSuffix(loose(":"+m.Dir), loose(id)):
		return 2
	case loose(m.Name) == loose(name):
		return 1
	}
	return 0
}

// named finds the module with an id that is nearest to another.
func (p *Project) named(id string, near *Module) (best *Module) {
	bestRank := []int{1}
	for _, m := range p.modules {
		if fit := m.fit(id); fit > 0 && m != near {
			shared := 0
			for a, b := strings.Split(m.Dir, "/"), strings.Split(near.Dir, "/"); shared < min(len(a), len(b)) && a[shared] == b[shared]; {
				shared++
			}
			if rank := []int{fit, shared}; slices.Compare(rank, bestRank) > 0 {
				best, bestRank = m, rank
			}
		}
	}
	return best
}

// lineage lists a module and its parents.
func (p *Project) lineage(m *Module) (line []*Module) {
	for ; m != nil && !slices.Contains(line, m); m = p.named(m.parent, m) {
		line = append(line, m)
	}
	return line
}

// enclosing lists the modules in the folders above a module, the nearest first.
func (p *Project) enclosing(m *Module) (line []*Module) {
	for m.Dir != "." {
		m = p.Holding(m.Dir)
		line = append(line, m)
	}
	return line
}

var variable = lazyregexp.New(`\$\{[^{}]+\}|\$\w+`)

// expand fills in the properties of the first module that has each.
func expand(text string, holders []*Module) string {
	const maxDepth, maxLength = 5, 1000
	for i := 0; i < maxDepth && len(text) < maxLength && strings.Contains(text, "$"); i++ {
		text = variable().ReplaceAllStringFunc(text, func(reference string) string {
			for _, m := range holders {
				if value, ok := m.properties[strings.Trim(reference, "${}")]; ok {
					return value
				}
			}
			return reference
		})
	}
	return text
}

// effective gives a module's dependencies with those that it inherits, less those for tests.
func (p *Project) effective(m *Module) (all scope) {
	line := p.lineage(m)
	declaredBy := map[string]*Module{}
	for _, holder := range line {
		for _, d := range holder.own.dependencies {
			d.id = expand(d.id, line)
			for _, manager := range line {
				d.scope = cmp.Or(d.scope, manager.managed[d.id])
			}
			if declaredBy[d.id] = cmp.Or(declaredBy[d.id], holder); declaredBy[d.id] == holder && d.scope != "test" {
				all.dependencies = append(all.dependencies, d)
			}
		}
	}
	all.excluded = slices.Clone(m.own.excluded)
	for _, outer := range p.enclosing(m) {
		all.dependencies, all.excluded = append(all.dependencies, outer.below.dependencies...), append(all.excluded, outer.below.excluded...)
	}
	return all
}

// A ClassPath is what one module can see.
type ClassPath struct {
	// Modules starts with the module itself.
	Modules []*Module

	project      *Project
	dependencies []string
	// certain holds those that are there whichever branches the build's scripts take.
	certain  []string
	versions [][2]string
}

// ClassPathOf follows a module's dependencies on its siblings.
func (p *Project) ClassPathOf(m *Module) *ClassPath {
	c := &ClassPath{Modules: []*Module{m}, project: p}
	type visit struct {
		module      *Module
		excluded    []string
		conditional bool
	}
	// A module is visited again only along a path that excludes less, or is surer, than before.
	visits := []visit{{module: m}}
	for i := 0; i < len(visits); i++ {
		at, declared := visits[i], p.effective(visits[i].module)
		excluded := slices.Concat(at.excluded, declared.excluded)
		for _, d := range declared.dependencies {
			if i > 0 && (d.optional || d.scope == "provided") || excludes(excluded, d.id) {
				continue
			}
			next := visit{p.named(d.id, at.module), slices.Concat(excluded, d.excluded), at.conditional || d.conditional}
			if !strings.HasPrefix(d.id, ":") {
				if c.dependencies = append(c.dependencies, d.id); !next.conditional {
					c.certain = append(c.certain, d.id)
				}
			}
			covers := func(v visit) bool {
				return v.module == next.module && (!v.conditional || next.conditional) && !slices.ContainsFunc(v.excluded, func(e string) bool { return !slices.Contains(next.excluded, e) })
			}
			if next.module != nil && len(visits) < maxVisits && !slices.ContainsFunc(visits, covers) {
				if visits = append(visits, next); !slices.Contains(c.Modules, next.module) {
					c.Modules = append(c.Modules, next.module)
				}
			}
		}
	}
	line := slices.Concat(p.lineage(m), p.enclosing(m))
	for _, holder := range slices.Concat(line, c.Modules[1:]) {
		for _, artifact := range slices.Sorted(maps.Keys(holder.Versions)) {
			c.versions = append(c.versions, [2]string{artifact, expand(holder.Versions[artifact], append(slices.Clip(line), holder))})
		}
	}
	return c
}

// maxVisits bounds the paths through modules, which exclusions can multiply.
const maxVisits = 10_000

func excludes(patterns []string, id string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		matches, _ := path.Match(pattern, id) // A malformed pattern excludes nothing.
		return matches
	})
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

// Doubtful lists the dependencies that match a regular expression, if the build adds each of them only under a condition.
func (c *ClassPath) Doubtful(pattern string) []string {
	if len(c.certain) == len(c.dependencies) {
		return nil
	}
	re, err := regexp.Compile(pattern)
	if err != nil || slices.ContainsFunc(c.certain, re.MatchString) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(c.dependencies), func(id string) bool { return !re.MatchString(id) })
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
