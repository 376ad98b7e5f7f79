package build

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

var (
	gradleDependency = lazyregexp.New(`^(?:add\s*\(\s*)?["']?(?:implementation|api|compile|runtimeOnly|runtime)\b["']?\s*[^=.\s]`)
	gradleBranch     = lazyregexp.New(`^(?:if|else|when|switch)\b`)
	gradleBareBranch = lazyregexp.New(`^(?:(?:else\s+)?if\s*\(.*\)|else)$`)
	gradleGuarded    = lazyregexp.New(`^(?:(?:else\s+)?if\s*\(.*?\)|else)\s+((?:implementation|api|compile|runtimeOnly|runtime)\b.*)`)
	gradleCoordinate = lazyregexp.New(`["']([\w.-]+):([\w.-]+)(?::([^"']*))?["']|group\s*[:=]\s*["']([^"']+)["']\s*,\s*name\s*[:=]\s*["']([^"']+)["'](?:\s*,\s*version\s*[:=]\s*["']([^"']+))?`)
	gradleProject    = lazyregexp.New(`\bproject\s*\([^)"']*["']:?([\w.:-]*)["']|\bprojects\.([\w.]+)`)
	gradlePlatform   = lazyregexp.New(`\b(?:platform|enforcedPlatform|testFixtures)\s*\(`)
	gradleExclusion  = lazyregexp.New(`\b(group|module)\s*[:=]\s*["']([^"']+)`)
	gradleAlias      = lazyregexp.New(`\blibs\.([\w.]+)`)
	gradlePlugin     = lazyregexp.New(`^(?:id|apply\s*\(?\s*plugin\s*[:=])\s*\(?["']([\w.-]+)["']\)?(?:[\s.]*version\s*\(?(?:["']([^"']+)|(\w+)))?`)
	gradleApply      = lazyregexp.New(`^apply\s*\(?\s*from\s*[:=].*?["'](?:\$\{?[\w.]+\}?/)?([^"']+)`)
	gradleProperty   = lazyregexp.New(`^(?:(?:def|va[lr])\s+|(?:project\.)?ext\.|(?:ext|extra)\[["']|set\(["'])?([\w.]+)(?:["']\]?)?\s*[=,]\s*["']([^"']*)["']`)
	gradleFolder     = lazyregexp.New(`^project\s*\(["']:?([^"']+)["']\)\.projectDir\s*=.*["'](?:\$\{?[\w.]+\}?/)?([^"']+)["']`)
	quoted           = lazyregexp.New(`["']([^"']+)["']`)
	catalogEntry     = lazyregexp.New(`(?m)^[ \t]*(?:\[(\w+)\]|([\w.-]+)[ \t]*=[ \t]*(\[[^\]]*\]|.*))`)
	catalogField     = lazyregexp.New(`([\w.]+)\s*=\s*["']([^"']*)`)
	catalogComment   = lazyregexp.New(`#.*`)
	aliasSeparators  = strings.NewReplacer("-", ".", "_", ".")
)

type gradleReader struct {
	*Project
	// conventions gives the script of each plugin that the build itself defines.
	conventions map[string]string
	catalogs    map[string]map[string]string
	// The rest is about the build file that is being read.
	module  *Module
	applied []string
	// conditional is true inside a branch, whose condition is not evaluated.
	conditional bool
}

// newGradleReader reads the files that stand beside build scripts: settings and properties.
func newGradleReader(p *Project) *gradleReader {
	g := &gradleReader{Project: p, conventions: map[string]string{}, catalogs: map[string]map[string]string{}}
	for _, file := range p.tree.Files {
		name, isScript := strings.CutSuffix(strings.TrimSuffix(path.Base(file), ".kts"), ".gradle")
		switch {
		case isScript && name == "settings":
			g.module = p.at(path.Dir(file))
			g.readSettings(parseScript(g.text(file)))
		case isScript && strings.Contains(file, "/src/main/"):
			g.conventions[name] = file
		}
	}
	return g
}

// text is empty for a file that cannot be read, which then declares nothing.
func (g *gradleReader) text(file string) string {
	text, _ := g.tree.Read(file)
	return string(text)
}

// readSettings makes a module of each included project, since one needs no build file.
func (g *gradleReader) readSettings(script []statement) {
	root := g.module
	g.readProperties(root)
	var names []string
	folders := map[string]string{}
	for _, s := range script {
		if moved := gradleFolder().FindStringSubmatch(s.text); moved != nil {
			folders[moved[1]] = moved[2]
		} else if strings.HasPrefix(s.text, "include") && !strings.HasPrefix(s.text, "includeBuild") {
			for _, name := range quoted().FindAllStringSubmatch(s.text, -1) {
				names = append(names, strings.TrimPrefix(name[1], ":"))
			}
		}
	}
	for _, name := range names {
		if dir := path.Join(root.Dir, cmp.Or(folders[name], strings.ReplaceAll(name, ":", "/"))); len(g.tree.Under(dir)) > 0 {
			g.at(dir).path = ":" + name
		}
	}
	g.walk(script, nil)
}

func (g *gradleReader) readProperties(m *Module) {
	for line := range strings.Lines(g.text(path.Join(m.Dir, "gradle.properties"))) {
		if name, value, ok := strings.Cut(line, "="); ok {
			m.properties[strings.TrimSpace(name)] = strings.TrimSpace(value)
		}
	}
}

func (g *gradleReader) read(m *Module, text []byte) error {
	g.module, g.applied = m, nil
	g.readProperties(m)
	g.walk(parseScript(string(text)), []*scope{&m.own})
	return nil
}

// walk adds what statements declare to the scopes that they configure.
func (g *gradleReader) walk(script []statement, into []*scope) {
	m, outer := g.module, g.conditional
	defer func() { g.conditional = outer }()
	for i, s := range script {
		text, inner := g.withAliases(s.text), into
		g.conditional = outer || gradleBranch().MatchString(text) || i > 0 && script[i-1].body == nil && gradleBareBranch().MatchString(script[i-1].text)
		if guarded := gradleGuarded().FindStringSubmatch(text); guarded != nil {
			text = guarded[1]
		}
		g.readVersions(text)
		word := text[:strings.IndexFunc(text+" ", func(r rune) bool { return r == ' ' || r == '(' || r == '.' })]
		switch plugin, applied := gradlePlugin().FindStringSubmatch(text), gradleApply().FindStringSubmatch(text); {
		case gradleDependency().MatchString(text):
			for _, d := range dependenciesIn(text, s.body) {
				d.conditional = g.conditional
				for _, target := range into {
					target.dependencies = append(target.dependencies, d)
				}
			}
			inner = nil
		case word == "configurations":
			for _, target := range into {
				target.excluded = append(target.excluded, exclusionsIn([]statement{s})...)
			}
			inner = nil
		case plugin != nil && !strings.Contains(text, "false"):
			g.apply(g.conventions[plugin[1]], into)
		case applied != nil:
			for _, holder := range append([]*Module{m}, g.enclosing(m)...) {
				g.apply(path.Join(holder.Dir, applied[1]), into)
			}
		case word == "allprojects":
			inner = []*scope{&m.own, &m.below}
		case word == "subprojects", word == "configure" && strings.Contains(text, "subprojects"):
			inner = []*scope{&m.below}
		case word == "project", word == "configure":
			inner = nil
			for _, d := range dependenciesIn(text, nil) {
				if target := g.named(d.id, m); target != nil {
					inner = append(inner, &target.own)
				}
			}
		case slices.Contains([]string{"buildscript", "constraints", "dependencyManagement", "testing"}, word):
			inner = nil
		}
		g.walk(s.body, inner)
	}
}

func (g *gradleReader) apply(file string, into []*scope) {
	if g.tree.Has(file) && !slices.Contains(g.applied, file) {
		g.applied = append(g.applied, file)
		g.walk(parseScript(g.text(file)), into)
	}
}

func (g *gradleReader) readVersions(text string) {
	m := g.module
	if property := gradleProperty().FindStringSubmatch(text); property != nil {
		m.properties[property[1]] = property[2]
	}
	if plugin := gradlePlugin().FindStringSubmatch(text); plugin != nil && plugin[2]+plugin[3] != "" {
		m.Versions[plugin[1]+":plugin"] = cmp.Or(plugin[2], "$"+plugin[3])
	}
	for _, c := range gradleCoordinate().FindAllStringSubmatch(text, -1) {
		if version := c[3] + c[6]; version != "" {
			m.Versions[c[1]+c[4]+":"+c[2]+c[5]] = version
		}
	}
}

func dependenciesIn(text string, body []statement) (found []dependency) {
	if gradlePlatform().MatchString(text) {
		return nil
	}
	excluded := exclusionsIn(body)
	for _, project := range gradleProject().FindAllStringSubmatch(text, -1) {
		found = append(found, dependency{id: ":" + project[1] + strings.ReplaceAll(project[2], ".", ":"), excluded: excluded})
	}
	for _, c := range gradleCoordinate().FindAllStringSubmatch(text, -1) {
		found = append(found, dependency{id: c[1] + c[4] + ":" + c[2] + c[5], excluded: excluded})
	}
	return found
}

// exclusionsIn passes over the configurations of tests.
func exclusionsIn(script []statement) (patterns []string) {
	for _, s := range script {
		head, arguments, excludes := strings.Cut(s.text, "exclude")
		if strings.Contains(strings.ToLower(head), "test") {
			continue
		}
		fields := map[string]string{}
		for _, field := range gradleExclusion().FindAllStringSubmatch(arguments, -1) {
			fields[field[1]] = field[2]
		}
		if excludes && len(fields) > 0 {
			patterns = append(patterns, cmp.Or(fields["group"], "*")+":"+cmp.Or(fields["module"], "*"))
		}
		patterns = append(patterns, exclusionsIn(s.body)...)
	}
	return patterns
}

// withAliases puts quoted coordinates in place of the names from a version catalog.
func (g *gradleReader) withAliases(text string) string {
	return gradleAlias().ReplaceAllStringFunc(text, func(alias string) string {
		return cmp.Or(g.catalog(g.module.Dir)[strings.TrimSuffix(strings.TrimPrefix(alias, "libs."), ".get")], alias)
	})
}

// catalog gives the quoted coordinates of each entry of the nearest version catalog, by its accessor.
func (g *gradleReader) catalog(dir string) map[string]string {
	file := path.Join(dir, "gradle/libs.versions.toml")
	if !g.tree.Has(file) && dir != "." {
		return g.catalog(path.Dir(dir))
	}
	if g.catalogs[file] != nil {
		return g.catalogs[file]
	}
	written, section := map[string]string{}, ""
	for _, entry := range catalogEntry().FindAllStringSubmatch(catalogComment().ReplaceAllString(g.text(file), ""), -1) {
		if section = cmp.Or(entry[1], section); entry[2] != "" {
			written[strings.TrimPrefix(section+"."+aliasSeparators.Replace(entry[2]), "libraries.")] = strings.TrimSpace(entry[3])
		}
	}
	coordinates := func(value string) string {
		fields := map[string]string{}
		for _, field := range catalogField().FindAllStringSubmatch(value, -1) {
			fields[field[1]] = field[2]
		}
		if len(fields) == 0 {
			return value
		}
		version := cmp.Or(fields["version"], strings.Trim(written["versions."+aliasSeparators.Replace(fields["version.ref"])], `"'`))
		return `"` + cmp.Or(fields["module"], cmp.Or(fields["group"], fields["id"])+":"+cmp.Or(fields["name"], "plugin")) + ":" + version + `"`
	}
	entries := map[string]string{}
	for alias, value := range written {
		if !strings.HasPrefix(alias, "bundles.") {
			entries[alias] = coordinates(value)
			continue
		}
		for _, member := range quoted().FindAllStringSubmatch(value, -1) {
			entries[alias] += coordinates(written[aliasSeparators.Replace(member[1])]) + ","
		}
	}
	g.catalogs[file] = entries
	return entries
}
