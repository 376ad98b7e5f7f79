// Package mutate makes copies of an application with one guard removed, or with all its guards renamed.
package mutate

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// A Plan lists the mutations of one application.
type Plan struct {
	// Guards are the names of the application's own guards.
	Guards   []string  `json:"guards"`
	Removals []Removal `json:"removals"`
}

// A Removal takes one guard away, by replacing a text that occurs once in a file.
type Removal struct {
	// Name names the test and the folder of the copy.
	Name string `json:"name"`
	// File is relative to the application, with forward slashes.
	File string `json:"file"`
	Old  string `json:"old"`
	New  string `json:"new"`
}

var removalName = regexp.MustCompile(`^[a-z0-9-]+$`)

// Load reads a plan from a JSON file.
func Load(path string) (Plan, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Plan{}, err
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	var plan Plan
	if err := decoder.Decode(&plan); err != nil {
		return Plan{}, fmt.Errorf("%s: %w", path, err)
	}
	if len(plan.Guards) == 0 || len(plan.Removals) == 0 {
		return Plan{}, fmt.Errorf("%s: a plan needs both guards and removals", path)
	}
	seen := map[string]bool{}
	for _, removal := range plan.Removals {
		if !removalName.MatchString(removal.Name) || seen[removal.Name] {
			return Plan{}, fmt.Errorf("%s: the name %q must be unique and match %s", path, removal.Name, removalName)
		}
		seen[removal.Name] = true
	}
	return plan, nil
}

// Files holds the text of an application's files, by their paths with forward slashes.
type Files map[string]string

// Read loads every file under a folder.
func Read(dir string) (Files, error) {
	files, root := Files{}, os.DirFS(dir)
	err := fs.WalkDir(root, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := fs.ReadFile(root, path)
		files[path] = string(data)
		return err
	})
	return files, err
}

// Write replaces a folder with one that holds just these files.
func (f Files) Write(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, text := range f {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			return err
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}

// Without gives a copy in which the removal is made.
func (f Files) Without(removal Removal) (Files, error) {
	text, found := f[removal.File]
	if !found {
		return nil, fmt.Errorf("the application has no file %q", removal.File)
	}
	if count := strings.Count(text, removal.Old); count != 1 {
		return nil, fmt.Errorf("%q occurs %d times in %s; want once", removal.Old, count, removal.File)
	}
	mutant := maps.Clone(f)
	mutant[removal.File] = strings.Replace(text, removal.Old, removal.New, 1)
	return mutant, nil
}

var word = regexp.MustCompile(`\w+`)

// Renamed gives a copy in which each name, wherever it is a whole word, is nonsense.
// The names of files stay as they are.
func (f Files) Renamed(names []string) (Files, error) {
	uses := map[string]int{}
	for _, name := range names {
		uses[name] = 0
	}
	mutant := Files{}
	for path, text := range f {
		for _, extension := range []string{".java", ".php"} { // These name a file after its class.
			if class, found := strings.CutSuffix(path[strings.LastIndexByte(path, '/')+1:], extension); found && slices.Contains(names, class) {
				path = strings.TrimSuffix(path, class+extension) + nonsense(class) + extension
			}
		}
		mutant[path] = word.ReplaceAllStringFunc(text, func(name string) string {
			if _, listed := uses[name]; !listed {
				return name
			}
			uses[name]++
			return nonsense(name)
		})
	}
	for _, name := range names {
		if uses[name] == 0 {
			return nil, fmt.Errorf("the name %q does not occur in the application", name)
		}
	}
	return mutant, nil
}

// nonsense keeps the case of the first letter, on which Go's visibility depends.
func nonsense(name string) string {
	first := "z"
	if unicode.IsUpper(rune(name[0])) {
		first = "Z"
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%sq%x", first, sum[:4])
}
