package javascript

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

// A linker resolves imports as Node and the TypeScript compiler do.
type linker struct {
	tree lang.Tree
	// packages gives the folder of each package of the tree, by its name.
	packages  map[string]string
	manifests map[string]*manifest
	projects  map[string]*project
}

// A manifest is a package.json.
type manifest struct {
	Name, Main string
	Scripts    map[string]string
	Imports    map[string]any
	Aliases    map[string]string `json:"_moduleAliases"`
}

// A project is what a tsconfig.json says of imports, with its folders made relative to the tree.
type project struct {
	base  string
	paths map[string][]string
}

func link(tree lang.Tree) lang.Linker {
	l := &linker{tree: tree, packages: map[string]string{}, manifests: map[string]*manifest{}, projects: map[string]*project{}}
	for _, file := range tree.Under(".") {
		if path.Base(file) == "package.json" {
			m := &manifest{}
			l.decode(file, m)
			l.manifests[path.Dir(file)], l.packages[m.Name] = m, path.Dir(file)
		}
	}
	return l
}

// lenient matches a string, or what these files may hold beyond JSON: a comment, or a comma before a closing bracket.
var lenient = lazyregexp.New(`"(?:[^"\\]|\\.)*"|//[^\n]*|/\*(?s:.*?)\*/|,\s*[}\]]`)

// decode keeps what it can of a faulty file. An import that then cannot be resolved is reported where it is used.
func (l *linker) decode(file string, into any) {
	text, _ := l.tree.Read(file)
	for range 2 { // A comment may stand between a comma and its bracket.
		text = lenient().ReplaceAllFunc(text, func(match []byte) []byte {
			switch match[0] {
			case '"':
				return match
			case ',':
				return match[1:]
			}
			return nil
		})
	}
	_ = json.Unmarshal(text, into)
}

func (l *linker) Root(file string) string {
	dir := path.Dir(file)
	for dir != "." && l.manifests[dir] == nil {
		dir = path.Dir(dir)
	}
	return dir
}

func (l *linker) Resolve(from, module string) (files []string, library string) {
	for _, candidate := range l.candidates(from, module) {
		if file := l.file(candidate); file != "" {
			return []string{file}, ""
		}
	}
	if strings.HasPrefix(module, ".") || strings.HasPrefix(module, "/") {
		return nil, ""
	}
	return nil, strings.TrimPrefix(module, "node:")
}

func (l *linker) candidates(from, module string) (candidates []string) {
	switch {
	case strings.HasPrefix(module, "."):
		return []string{path.Join(path.Dir(from), module)}
	case strings.HasPrefix(module, "/"):
		return []string{path.Clean("." + module)}
	}
	p, root := l.projectOf(path.Dir(from)), l.Root(from)
	patterns := maps.Clone(p.paths)
	if m := l.manifests[root]; m != nil {
		for pattern, target := range m.Imports {
			patterns[pattern] = []string{path.Join(root, firstText(target))}
		}
		for alias, target := range m.Aliases {
			patterns[alias] = append(slices.Clip(patterns[alias]), path.Join(root, target))
			patterns[alias+"/*"] = append(slices.Clip(patterns[alias+"/*"]), path.Join(root, target, "*"))
		}
	}
	for _, pattern := range slices.SortedFunc(maps.Keys(patterns), func(a, b string) int { return cmp.Or(len(b)-len(a), strings.Compare(a, b)) }) {
		before, after, wild := strings.Cut(pattern, "*")
		if middle, ok := strings.CutPrefix(module, before); ok && strings.HasSuffix(middle, after) && (wild || middle == "") {
			for _, target := range patterns[pattern] {
				candidates = append(candidates, strings.Replace(target, "*", strings.TrimSuffix(middle, after), 1))
			}
		}
	}
	if p.base != "" {
		candidates = append(candidates, path.Join(p.base, module))
	}
	for owner := module; owner != "."; owner = path.Dir(owner) {
		if dir, ok := l.packages[owner]; ok && dir != root {
			rest := strings.TrimPrefix(module, owner)
			candidates = append(candidates, path.Join(dir, rest), path.Join(dir, "src", rest))
		}
	}
	// Bundlers' settings are programs, and are not read. These are the aliases that they usually give.
	if first, rest, _ := strings.Cut(module, "/"); first == "@" || first == "~" || first == "src" {
		candidates = append(candidates, path.Join(root, "src", rest), path.Join(root, rest))
	}
	return candidates
}

// firstText picks a target from among the conditions of a manifest.
func firstText(target any) string {
	if conditions, ok := target.(map[string]any); ok {
		for _, condition := range []string{"node", "import", "require", "default"} {
			if text := firstText(conditions[condition]); text != "" {
				return text
			}
		}
	}
	text, _ := target.(string)
	return text
}

var built = lazyregexp.New(`(^|/)(dist|build|out|lib)(/|$)`)

// file finds the source that a path stands for, though the path may lack an extension, or name a folder or compiled code.
func (l *linker) file(name string) string {
	names := []string{name}
	if m := l.manifests[name]; m != nil && m.Main != "" {
		names = append(names, path.Join(name, m.Main))
	}
	if last := names[len(names)-1]; built().MatchString(last) {
		names = append(names, built().ReplaceAllString(last, "${1}src${3}"), built().ReplaceAllString(last, "${1}"))
	}
	for _, name := range names {
		if l.tree.Has(name) && (claims(name) || path.Ext(name) == ".json") {
			return name
		}
		stem := name
		if slices.Contains(extensions, path.Ext(name)) {
			stem = strings.TrimSuffix(name, path.Ext(name))
		}
		for _, stem := range []string{stem, path.Join(name, "index")} {
			for _, extension := range append(slices.Clip(extensions), ".json") {
				if l.tree.Has(stem + extension) {
					return stem + extension
				}
			}
		}
	}
	return ""
}

func (l *linker) projectOf(dir string) *project {
	if l.projects[dir] == nil {
		p := &project{paths: map[string][]string{}}
		if i := slices.IndexFunc(projectFiles, func(name string) bool { return l.tree.Has(path.Join(dir, name)) }); i >= 0 {
			l.readProject(p, path.Join(dir, projectFiles[i]), 0)
		} else if dir != "." {
			p = l.projectOf(path.Dir(dir))
		}
		l.projects[dir] = p
	}
	return l.projects[dir]
}

var projectFiles = []string{"tsconfig.json", "jsconfig.json", "tsconfig.base.json"}

func (l *linker) readProject(p *project, file string, depth int) {
	const deepest = 8
	var written struct {
		Extends         any
		CompilerOptions struct {
			BaseURL string
			Paths   map[string][]string
		}
	}
	l.decode(file, &written)
	parents, ok := written.Extends.([]any)
	if !ok {
		parents = []any{written.Extends}
	}
	for _, parent := range parents {
		if name, ok := parent.(string); ok && depth < deepest {
			l.readProject(p, path.Join(path.Dir(file), strings.TrimSuffix(name, ".json")+".json"), depth+1)
		}
	}
	if written.CompilerOptions.BaseURL != "" {
		p.base = path.Join(path.Dir(file), written.CompilerOptions.BaseURL)
	}
	for pattern, targets := range written.CompilerOptions.Paths {
		p.paths[pattern] = nil
		for _, target := range targets {
			p.paths[pattern] = append(p.paths[pattern], path.Join(cmp.Or(p.base, path.Dir(file)), target))
		}
	}
}

var startScripts = []string{"start:prod", "start", "serve", "server", "prod", "dev", "start:dev"}

// Entries believes the scripts that start a package, then its main file, and then the usual names.
func (l *linker) Entries(root string) (entries []string) {
	var names []string
	if m := l.manifests[root]; m != nil {
		for _, script := range startScripts {
			for word := range strings.FieldsSeq(m.Scripts[script]) {
				if word = strings.Trim(word, `"'`); strings.ContainsAny(word, "./") && !strings.HasSuffix(word, ".json") {
					names = append(names, word)
				}
			}
		}
		names = append(names, cmp.Or(m.Main, "."))
	}
	for _, dir := range []string{".", "src", "server", "app"} {
		for _, name := range []string{"main", "server", "index", "app"} {
			names = append(names, path.Join(dir, name))
		}
	}
	for _, name := range names {
		if file := l.file(path.Join(root, name)); claims(file) && !slices.Contains(entries, file) {
			entries = append(entries, file)
		}
	}
	return entries
}
