package settings

import (
	"path"
	"slices"
	"strings"

	"gopkg.in/ini.v1"

	"github.com/whocan-dev/whocan/internal/source"
)

// Plain is the settings of a program that reads YAML, JSON or INI files by key, with no profiles.
type Plain struct{ documents []document }

// LoadPlain reads those of the files that exist and parse. An earlier one wins over a later.
func LoadPlain(tree *source.Tree, files []string) *Plain {
	p := &Plain{}
	for _, file := range files {
		if text, err := tree.Read(file); err == nil {
			p.documents = append(p.documents, parsePlain(file, text)...)
		}
	}
	return p
}

// parsePlain takes what a faulty file holds to be unset.
func parsePlain(file string, text []byte) []document {
	if !slices.Contains([]string{".ini", ".cfg", ".conf"}, path.Ext(file)) {
		documents, _ := parseYAML(file, string(text))
		return documents
	}
	parsed, err := ini.LoadSources(ini.LoadOptions{AllowPythonMultilineValues: true, SkipUnrecognizableLines: true, IgnoreInlineComment: true}, text)
	if err != nil {
		return nil
	}
	d := document{file: file, values: map[string]entry{}}
	for _, section := range parsed.Sections() {
		for _, key := range section.Keys() {
			d.put(section.Name()+"."+key.Name(), key.Value(), 0)
		}
	}
	return []document{d}
}

// Get returns a setting, with the elements of a list joined by commas, and the file that gives it.
func (p *Plain) Get(key string) (value, file string) {
	for _, d := range p.documents {
		if e, ok := d.values[normalise(key)]; ok {
			return e.value, d.file
		}
		if d.hasList(key) {
			return strings.Join(d.list(key), ","), d.file
		}
	}
	return "", ""
}

// HasSection reports whether any setting lies below a key.
func (p *Plain) HasSection(key string) bool {
	for _, d := range p.documents {
		for name := range d.values {
			if strings.HasPrefix(name, normalise(key)+".") {
				return true
			}
		}
	}
	return false
}
