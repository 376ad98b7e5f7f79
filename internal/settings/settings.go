// Package settings reads an application's properties and YAML files, with the
// profiles and placeholders that select among them. It knows no framework.
package settings

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// Layout says where settings are kept, and which keys have a meaning of their own.
type Layout struct {
	// Names are file names without an extension, the strongest first.
	// Folders are relative to a module, the weakest first.
	Names, Folders []string
	// The keys that choose profiles, add to them and group them.
	ActiveProfiles, DefaultProfile, Include, Group string
	// OnProfile are the keys that limit a document to some profiles.
	OnProfile []string
	// Import is the key that names more files.
	Import string
	// Production lists the usual names of the production profile.
	Production []string
	// ProfileMark starts a key that holds only for the profiles that follow it, up to a dot. Production is then the default.
	ProfileMark string
}

// Unknown stands in a resolved text for a placeholder that has no value.
const Unknown = "\x00"

// Settings are the values that an application would see.
type Settings struct {
	// Profiles are the active profiles, and ProfilesAt where they were chosen.
	Profiles   []string
	ProfilesAt matrix.Location
	// Damaged is true if a file could not be read, so that an absent key may have a value.
	Damaged bool

	layers []document // The weakest first; the last holds the user's values.
	tree   *source.Tree
	log    *program.Log
	layout Layout
	dirs   []string
	parsed map[string][]document
}

// Load reads the settings of the modules in dirs, of which the first wins. Set overrides them all.
func Load(tree *source.Tree, dirs []string, layout Layout, set map[string]string, log *program.Log) *Settings {
	s := &Settings{tree: tree, log: log, layout: layout, dirs: dirs, parsed: map[string][]document{}}
	given := document{values: map[string]entry{}}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		given.put(key, set[key], 0)
		if key == strings.ToUpper(key) {
			given.put(strings.ReplaceAll(key, "_", "."), set[key], 0)
		}
	}
	s.arrange(given)
	s.chooseProfiles()
	// A profile's own file may include more profiles.
	for known := 0; known < len(s.Profiles); s.activate(s.included()) {
		known = len(s.Profiles)
		s.arrange(given)
	}
	return s
}

// arrange stacks the documents that apply under the profiles known so far.
func (s *Settings) arrange(given document) {
	s.layers = nil
	suffixes := []string{""}
	for _, profile := range s.Profiles {
		suffixes = append(suffixes, "-"+profile)
	}
	for _, name := range slices.Backward(s.layout.Names) {
		for _, suffix := range suffixes {
			for _, file := range s.find(name+suffix, extensions...) {
				s.stack(file, suffixes)
			}
		}
	}
	s.layers = append(s.layers, given)
}

// extensions are in rising order of strength.
var extensions = []string{".yaml", ".yml", ".properties"}

// find lists the files with a name, the weakest first. A module hides the same file in those after it.
func (s *Settings) find(name string, extensions ...string) (files []string) {
	for _, folder := range s.layout.Folders {
		for _, extension := range extensions {
			relative := path.Join(folder, name+extension)
			if i := slices.IndexFunc(s.dirs, func(dir string) bool { return s.tree.Has(path.Join(dir, relative)) }); i >= 0 {
				files = append(files, path.Join(s.dirs[i], relative))
			}
		}
	}
	return files
}

// stack adds the documents of a file that apply, each followed by what it imports.
func (s *Settings) stack(file string, suffixes []string) {
	if slices.ContainsFunc(s.layers, func(d document) bool { return d.file == file }) {
		return
	}
	for _, d := range s.read(file) {
		if !s.applies(d) {
			continue
		}
		if s.layers = append(s.layers, d); s.layout.ProfileMark != "" {
			s.layers = append(s.layers, d.forProfiles(s.layout.ProfileMark, s.Profiles))
		}
		imports := d.list(s.layout.Import)
		for _, location := range imports {
			name := s.Resolve(location)
			name, _, _ = strings.Cut(name[strings.LastIndexByte(name, ':')+1:], "[")
			var files []string
			for _, suffix := range suffixes {
				files = append(files, s.find(strings.TrimSuffix(name, path.Ext(name))+suffix, path.Ext(name))...)
			}
			if len(files) == 0 && s.Profiles != nil {
				s.log.Add(matrix.Assumed, matrix.Location{File: d.file}, "Settings are also imported from %s, which is not in the scanned folder; they are taken to change nothing.", strings.ReplaceAll(location, Unknown, "…"))
			}
			for _, imported := range files {
				s.stack(imported, suffixes)
			}
		}
	}
}

func (s *Settings) applies(d document) bool {
	return !slices.ContainsFunc(s.layout.OnProfile, func(key string) bool {
		profiles := d.list(key)
		return len(profiles) > 0 && (s.Profiles == nil || !slices.ContainsFunc(profiles, s.Accepts))
	})
}

func (s *Settings) read(file string) []document {
	documents, ok := s.parsed[file]
	if !ok {
		var err error
		if documents, err = parse(s.tree, file); err != nil {
			s.Damaged = true
			s.log.Add(matrix.Skipped, matrix.Location{File: file}, "The settings file was skipped: %v", err)
		}
		s.parsed[file] = documents
	}
	return documents
}

var profileName = lazyregexp.New(`^[\w.-]+$`)

func (s *Settings) chooseProfiles() {
	included := s.included()
	chosen, _ := s.List(s.layout.ActiveProfiles)
	s.ProfilesAt = s.Where(s.layout.ActiveProfiles)
	if len(chosen)+len(included) == 0 {
		chosen, _ = s.List(s.layout.DefaultProfile)
		s.ProfilesAt = s.Where(s.layout.DefaultProfile)
	}
	open := len(chosen) == 0 && s.layout.ProfileMark != "" || slices.ContainsFunc(chosen, func(p string) bool { return !profileName().MatchString(p) })
	if open && len(s.layout.Production) > 0 {
		// The build or the environment chooses, so production is meant.
		production := slices.IndexFunc(s.layout.Production, func(p string) bool { return len(s.find(s.layout.Names[0]+"-"+p, extensions...)) > 0 })
		chosen = append(chosen, s.layout.Production[max(production, 0)])
	}
	if s.activate(append(included, chosen...)); len(s.Profiles) == 0 {
		s.activate([]string{"default"})
	}
}

// included gathers profiles from every layer, since this one list adds to weaker ones.
func (s *Settings) included() (profiles []string) {
	for _, d := range slices.Backward(s.layers) {
		values := d.list(s.layout.Include)
		profiles = append(profiles, Split(s.Resolve(strings.Join(values, ",")))...)
	}
	return profiles
}

// activate adds profiles, each followed by the members of its group.
func (s *Settings) activate(profiles []string) {
	for _, profile := range profiles {
		if profileName().MatchString(profile) && !slices.Contains(s.Profiles, profile) {
			s.Profiles = append(s.Profiles, profile)
			group, _ := s.List(s.layout.Group + "." + profile)
			s.activate(group)
		}
	}
}

var innermostGroup = lazyregexp.New(`\([^()]*\)`)

// Accepts evaluates an expression over profiles, with !, &, | and parentheses.
func (s *Settings) Accepts(expression string) bool {
	for innermostGroup().MatchString(expression) {
		expression = innermostGroup().ReplaceAllStringFunc(expression, func(group string) string {
			return fmt.Sprint("=", s.Accepts(group[1:len(group)-1]))
		})
	}
	if left, right, ok := strings.Cut(expression, "|"); ok {
		return s.Accepts(left) || s.Accepts(right)
	}
	if left, right, ok := strings.Cut(expression, "&"); ok {
		return s.Accepts(left) && s.Accepts(right)
	}
	expression = strings.TrimSpace(expression)
	if negated, ok := strings.CutPrefix(expression, "!"); ok {
		return !s.Accepts(negated)
	}
	return expression == "=true" || slices.Contains(s.Profiles, expression)
}

// holding returns the strongest layer that has a key, as a value or a list. If a
// stronger file that did not parse may have it too, its value is Unknown.
func (s *Settings) holding(key string) (document, entry, bool) {
	list, _, inList := strings.Cut(key, "[")
	doubted := ""
	for _, d := range slices.Backward(s.layers) {
		for _, k := range []string{key, key + "[0]"} {
			if e, ok := d.values[normalise(k)]; ok && key != "" {
				if doubted != "" {
					d, e = document{file: doubted, values: map[string]entry{normalise(key): {value: Unknown}}}, entry{}
				}
				return d, e, true
			}
		}
		if inList && d.hasList(list) {
			break // A list replaces weaker ones.
		}
		if d.mayHold(key) {
			doubted = d.file
		}
	}
	return document{}, entry{}, false
}

// Get returns a key's value, with its placeholders resolved.
func (s *Settings) Get(key string) (string, bool) {
	text, ok := s.written(key)
	return s.Resolve(text), ok
}

func (s *Settings) written(key string) (string, bool) {
	d, _, _ := s.holding(key)
	e, ok := d.values[normalise(key)]
	return e.value, ok
}

// List returns a key's values, whether they are written as a list or with commas.
func (s *Settings) List(key string) ([]string, bool) {
	d, _, ok := s.holding(key)
	if !ok {
		return nil, false
	}
	if text, single := s.Get(key); single {
		return Split(text), true
	}
	values := d.list(key)
	for i, v := range values {
		values[i] = s.Resolve(v)
	}
	return values, true
}

// Split reads a list that is written with commas.
func Split(text string) (values []string) {
	for v := range strings.SplitSeq(text, ",") {
		if v = strings.TrimSpace(v); v != "" {
			values = append(values, v)
		}
	}
	return values
}

// Children lists the names or positions directly under a key, such as "name" or "[0]".
func (s *Settings) Children(key string) []string {
	var children []string
	prefix, replaced := normalise(key), false
	list, _, inList := strings.Cut(key, "[")
	for _, d := range slices.Backward(s.layers) {
		for _, k := range d.order {
			rest, ok := strings.CutPrefix(normalise(k), prefix)
			if !ok || rest == "" || rest[0] != '.' && rest[0] != '[' {
				continue
			}
			child, _, _ := strings.Cut(strings.Join(strings.Split(k, ".")[strings.Count(key, ".")+1:], "."), ".")
			if child, _, _ = strings.Cut(child, "["); rest[0] == '[' {
				child = rest[:strings.IndexByte(rest, ']')+1]
			}
			if child != "" && (!replaced || child[0] != '[') && !slices.Contains(children, child) {
				children = append(children, child)
			}
		}
		if inList && d.hasList(list) {
			break
		}
		replaced = replaced || d.hasList(key) // A list replaces weaker ones, where a map adds to them.
	}
	return children
}

// Given reports whether the user set a key.
func (s *Settings) Given(key string) bool {
	d, _, ok := s.holding(key)
	return ok && d.file == ""
}

// Where is the line that gives a key its value.
func (s *Settings) Where(key string) matrix.Location {
	d, e, _ := s.holding(key)
	return matrix.Location{File: d.file, Line: e.line}
}

// Resolve replaces ${key} and ${key:default} in a text.
func (s *Settings) Resolve(text string) string {
	fuel := 256 // It ends cycles, and values that double at each step.
	return s.resolve(text, &fuel)
}

func (s *Settings) resolve(text string, fuel *int) string {
	start := strings.Index(text, "${")
	if start < 0 {
		return text
	}
	end, colon := start+2, 0
	for nesting := 1; nesting > 0; end++ {
		switch {
		case end == len(text) || *fuel <= 0:
			return text[:start] + Unknown
		case text[end] == '{':
			nesting++
		case text[end] == '}':
			nesting--
		case text[end] == ':' && nesting == 1 && colon == 0:
			colon = end
		}
	}
	*fuel--
	key := s.resolve(text[start+2:cmp.Or(colon, end-1)], fuel)
	value, ok := s.written(key)
	switch {
	case ok:
	case colon > 0 && !s.Damaged && !strings.Contains(key, Unknown):
		value = text[colon+1 : end-1]
	default:
		value = Unknown
	}
	return text[:start] + s.resolve(value, fuel) + s.resolve(text[end:], fuel)
}
