package audit

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/whocan-dev/whocan/internal/document"
)

const maxChecklistSize = 4 << 20

// An Entry is one item of a checklist, with what it is worth.
type Entry struct {
	Name   string
	Weight float64
}

// Checklist is the built-in one, whose weights add up to 100.
func Checklist() (entries []Entry) {
	for _, c := range criteria {
		entries = append(entries, Entry{c.name, c.weight})
	}
	return entries
}

// LoadChecklist reads a checklist from JSON or YAML.
func LoadChecklist(file string) ([]Entry, error) {
	data, err := document.ReadFile(file, maxChecklistSize)
	if err != nil {
		return nil, err
	}
	d := &document.Decoder{File: file}
	root := d.Parse(document.Text(data))
	if d.Faults() > 0 || !d.Version(root, "1") {
		return nil, d.Err()
	}
	items := root
	if root.Kind != document.Sequence {
		items = d.Fields(root, "a checklist", "version", "context", "type", "checklist")["checklist"]
	}
	var entries []Entry
	for _, item := range items.Each() {
		fields := d.Fields(item, "an item", "name", "description", "max_score")
		name := d.Text(fields["name"], "name")
		weight, err := strconv.ParseFloat(d.Text(fields["max_score"], "max_score"), 64)
		switch {
		case name == "":
			d.Fail(item, "an item needs a name")
		case err != nil || weight < 0 || math.IsInf(weight, 0) || math.IsNaN(weight):
			d.Fail(item, "%q needs a max_score that is a number, and not below 0", name)
		case slices.ContainsFunc(entries, func(e Entry) bool { return fold(e.Name) == fold(name) }):
			d.Fail(item, "%q is listed twice", name)
		}
		entries = append(entries, Entry{name, weight})
	}
	if len(entries) == 0 && d.Faults() == 0 {
		d.Fail(root, "the checklist has no items")
	}
	return entries, d.Err()
}

// fold makes names alike that differ only in case, spacing and punctuation.
func fold(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func names(entries []Entry) (all []string) {
	for _, e := range entries {
		all = append(all, e.Name)
	}
	return all
}
