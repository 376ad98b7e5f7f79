// Package settings reads an application's properties and YAML files, with the
// profiles and placeholders that select among them. It knows no framework.
package settings

import (
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/source"
)

// Layout says where settings are kept, and which keys have a meaning of their own.
type Layout struct {
	// Names are file names without an extension; Folders are relative to a module, the weakest first.
	Names, Folders []string
	// The keys that choose profiles, add to them and group them.
	ActiveProfiles, DefaultProfile, Include, Group string
	// OnProfile are the keys that limit a document to some profiles.
	OnProfile []string
	// Import is the key that names more files.
	Import string
	// Production lists the usual names of the production profile.
	Production []string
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
}

// Load reads the settings of the modules in dirs, of which the first wins. Set overrides them all.
func Load(tree *source.Tree, dirs []string, layout Layout, set map[string]string, log *program.Log) *Settings {
	s := &Settings{tree: tree, log: log, layout: layout, dirs: dirs}
	given := document{values: map[string]entry{}}
	for _, key := range slices.Sorted(maps.Keys(set)) {
		given.put(key, set[key], 0)
		if key == strings.ToUpper(key) {
			given.put(strings.ReplaceAll(key, "_", "."), set[key], 0)
		}
	}
	var documents []document
	for _, name := range layout.Names {
		documents = append(documents, s.read(name)...)
	}
	s.arrange(documents, given)
	s.chooseProfiles()
	for _, profile := range s.Profiles {
		for _, name := range layout.Names {
			documents = append(documents, s.read(name+"-"+profile)...)
		}
	}
	s.arrange(documents, given)
	return s
}

// arrange keeps the documents that apply under the profiles known so far.
func (s *Settings) arrange(documents []document, given document) {
	s.layers = nil
	for _, d := range documents {
		applies := true
		for _, key := range s.layout.OnProfile {
			if profiles, limited := d.list(key); limited {
				applies = s.Profiles != nil && slices.ContainsFunc(profiles, s.Accepts)
			}
		}
		if applies {
			s.layers = append(s.layers, d)
		}
	}
	s.layers = append(s.layers, given)
}

// read loads the files with one name, and those that they import.
func (s *Settings) read(name string) []document {
	var documents []document
	for _, folder := range s.layout.Folders {
		for _, extension := range []string{".yaml", ".yml", ".properties"} {
			documents = append(documents, s.readFirst(path.Join(folder, name+extension))...)
		}
	}
	for _, d := range slices.Clone(documents) {
		imports, _ := d.list(s.layout.Import)
		for _, location := range imports {
			before := len(documents)
			for _, folder := range s.layout.Folders {
				documents = append(documents, s.readFirst(path.Join(folder, location[strings.LastIndexByte(location, ':')+1:]))...)
			}
			if len(documents) == before {
				s.log.Add(matrix.Assumed, matrix.Location{File: d.file}, "Settings are also imported from %s, which is not in the scanned folder; they are taken to change nothing.", location)
			}
		}
	}
	return documents
}

func (s *Settings) readFirst(relative string) []document {
	for _, dir := range s.dirs {
		if file := path.Join(dir, relative); s.tree.Has(file) {
			documents, err := parse(s.tree, file)
			if err != nil {
				s.Damaged = true
				s.log.Add(matrix.Skipped, matrix.Location{File: file}, "The settings file was skipped: %v", err)
			}
			return documents
		}
	}
	return nil
}

var profileName = regexp.MustCompile(`^[\w.-]+$`)

func (s *Settings) chooseProfiles() {
	var chosen []string
	for _, key := range []string{s.layout.ActiveProfiles, s.layout.DefaultProfile} {
		if len(chosen) == 0 {
			chosen, _ = s.List(key)
			s.ProfilesAt = s.Where(key)
		}
	}
	if slices.ContainsFunc(chosen, func(p string) bool { return !profileName.MatchString(p) }) {
		// The build or the environment chooses, so production is meant.
		chosen = slices.DeleteFunc(chosen, func(p string) bool { return !profileName.MatchString(p) })
		production := slices.IndexFunc(s.layout.Production, func(p string) bool { return len(s.read(s.layout.Names[0]+"-"+p)) > 0 })
		chosen = append(chosen, s.layout.Production[max(production, 0)])
	}
	if len(chosen) == 0 {
		chosen = []string{"default"}
	}
	included, _ := s.List(s.layout.Include)
	for chosen = append(included, chosen...); len(chosen) > 0; chosen = chosen[1:] {
		if !slices.Contains(s.Profiles, chosen[0]) {
			s.Profiles = append(s.Profiles, chosen[0])
			group, _ := s.List(s.layout.Group + "." + chosen[0])
			chosen = slices.Insert(chosen, 1, group...)
		}
	}
}

var innermostGroup = regexp.MustCompile(`\([^()]*\)`)

// Accepts evaluates an expression over profiles, with !, &, | and parentheses.
func (s *Settings) Accepts(expression string) bool {
	for innermostGroup.MatchString(expression) {
		expression = innermostGroup.ReplaceAllStringFunc(expression, func(group string) string {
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

// holding returns the strongest layer that has a key, as a value or a list.
func (s *Settings) holding(key string) (document, entry, bool) {
	for _, d := range slices.Backward(s.layers) {
		for _, k := range []string{key, key + "[0]"} {
			if e, ok := d.values[normalise(k)]; ok && key != "" {
				return d, e, true
			}
		}
	}
	return document{}, entry{}, false
}

// Get returns a key's value, with its placeholders resolved.
func (s *Settings) Get(key string) (string, bool) { return s.get(key, 0) }

func (s *Settings) get(key string, depth int) (string, bool) {
	d, _, ok := s.holding(key)
	e, single := d.values[normalise(key)]
	if !ok || !single {
		return "", false
	}
	return s.resolve(e.value, depth+1), true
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
	values, _ := d.list(key)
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
	prefix := normalise(key)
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
			if child != "" && !slices.Contains(children, child) {
				children = append(children, child)
			}
		}
		if len(children) > 0 && children[0][0] == '[' {
			break // A list replaces weaker ones, where a map adds to them.
		}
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
func (s *Settings) Resolve(text string) string { return s.resolve(text, 0) }

func (s *Settings) resolve(text string, depth int) string {
	const maxDepth, maxLength = 8, 1 << 14
	start := strings.Index(text, "${")
	if start < 0 {
		return text
	}
	end, nesting := start+2, 1
	for ; end < len(text) && nesting > 0; end++ {
		nesting += strings.Count(text[end:end+1], "{") - strings.Count(text[end:end+1], "}")
	}
	if nesting > 0 || depth > maxDepth || strings.Count(text, "${") > 16 {
		return text[:start] + Unknown
	}
	key, fallback, hasDefault := strings.Cut(text[start+2:end-1], ":")
	value, ok := s.get(key, depth)
	switch {
	case ok && len(value) < maxLength:
	case hasDefault && !s.Damaged:
		value = s.resolve(fallback, depth+1)
	default:
		value = Unknown
	}
	return text[:start] + value + s.resolve(text[end:], depth)
}
