// Package config reads the options, overrides and ignores in a scanned folder's .whocan.yaml.
//
// The file comes with the scanned code, so it is not trusted: it can name no path
// outside its folder, it cannot choose where output is written, and it cannot switch on the network.
package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/document"
	"github.com/whocan-dev/whocan/internal/findings"
)

// FileName is the name of the file in the scanned folder. The ending .yml is read too.
const FileName = ".whocan.yaml"

// FileNames lists the names that the file may have.
func FileNames() []string { return []string{FileName, strings.TrimSuffix(FileName, "yaml") + "yml"} }

const (
	version = "1"
	maxSize = 4 << 20
)

// Config is what the file says. An option that it leaves out is empty.
type Config struct {
	Format string
	Set    map[string]string
	// Frameworks are folders inside the scanned one, joined to its path.
	Frameworks []string
	Roles      []string
	// Access holds words that assess.LevelsNamed understands.
	Access    []string
	Overrides []assess.Override
	Ignores   []findings.Ignore
	// FailOn is a grade's name, or NoGate.
	FailOn      string
	MinCoverage float64
	// Baseline is the name of a file inside the scanned folder, with forward slashes. It may not exist.
	Baseline string
}

// Load reads dir's file, and returns an empty Config if there is none. The file may
// choose one of formats. Every error is a fault in the file, and says where it is.
func Load(dir string, formats []string) (*Config, error) {
	var names []string
	for _, name := range FileNames() {
		if _, err := os.Lstat(filepath.Join(dir, name)); err == nil {
			names = append(names, name)
		}
	}
	switch len(names) {
	case 0:
		return &Config{}, nil
	case 2:
		return nil, fmt.Errorf("%s has both %s and %s; keep one", dir, names[0], names[1])
	}
	text, err := ReadText(dir, names[0])
	if err != nil {
		return nil, fmt.Errorf("%s: %w", filepath.Join(dir, names[0]), err)
	}
	return parse(&decoder{dir: dir, name: names[0], formats: formats}, text)
}

// Folders lists the folders that a file's content names, with forward slashes. It leaves any fault for Load to report.
func Folders(content []byte) (names []string) {
	d := &document.Decoder{}
	for _, e := range d.Entries(d.Parse(document.Text(content)), "the file") {
		if e.Key.Text == "frameworks" {
			for _, n := range d.List(e.Value, "frameworks") {
				names = append(names, path.Clean(strings.ReplaceAll(n.Text, `\`, "/")))
			}
		}
	}
	return names
}

// A decoder reads the file called name in the folder dir.
type decoder struct {
	document.Decoder
	dir, name string
	formats   []string
}

func parse(d *decoder, text string) (*Config, error) {
	c := &Config{}
	d.File = filepath.Join(d.dir, d.name)
	root := d.Parse(text)
	if !d.Version(root, version) {
		return nil, d.Err()
	}
	if d.refuseNetwork(root); d.Err() != nil {
		return nil, d.Err()
	}
	respellKeys(root)
	fields := d.Fields(root, "the file", "version", "format", "set", "frameworks", "role", "access", "overrides",
		"ignore", "fail-on", "min-coverage", "baseline")
	c.Format = d.Choice(fields["format"], "format", d.formats)
	c.Set = d.settings(fields["set"])
	for _, n := range d.List(fields["frameworks"], "frameworks") {
		c.Frameworks = append(c.Frameworks, d.folder(n))
	}
	for _, n := range d.List(fields["role"], "role") {
		c.Roles = append(c.Roles, n.Text)
	}
	for _, n := range d.Words(fields["access"], "access") {
		c.Access = append(c.Access, d.Choice(n, "access", assess.LevelNames()))
	}
	c.Overrides = d.overrides(fields["overrides"])
	c.Ignores = d.ignores(fields["ignore"])
	c.FailOn = d.Choice(fields["fail-on"], "fail-on", FailOnNames())
	c.MinCoverage = d.percentage(fields["min-coverage"])
	c.Baseline = d.baseline(fields["baseline"])
	if err := d.Err(); err != nil {
		return nil, err
	}
	return c, nil
}

// refuseNetwork explains why the flags that reach the network have no keys.
func (d *decoder) refuseNetwork(root *document.Node) {
	if root.Empty() {
		return
	}
	for _, e := range root.Entries {
		key := strings.ReplaceAll(strings.ToLower(e.Key.Text), "_", "-")
		if flag, _, _ := strings.Cut(key, "-"); flag == "ai" || flag == "joern" {
			d.Fail(e.Key, "%q cannot stand here, since a scanned folder's file may not switch on the network; give --%s on the command line", e.Key.Text, flag)
		}
	}
}

// settings reads a mapping, whose nested keys are joined with dots and whose lists
// are joined with commas, or a list of KEY=VALUE. Values are kept as they are written.
func (d *decoder) settings(n *document.Node) map[string]string {
	if n.Empty() {
		return nil
	}
	set := map[string]string{}
	add := func(at *document.Node, key, value string) {
		if _, ok := set[key]; ok {
			d.Fail(at, "%q is set twice", key)
		}
		set[key] = value
	}
	var flatten func(prefix string, n *document.Node)
	flatten = func(prefix string, n *document.Node) {
		for _, e := range n.Entries {
			key := prefix + e.Key.Text
			switch e.Value.Kind {
			case document.Mapping:
				flatten(key+".", e.Value)
			case document.Sequence:
				var values []string
				for _, item := range d.List(e.Value, key) {
					values = append(values, item.Text)
				}
				add(e.Key, key, strings.Join(values, ","))
			case document.Scalar:
				add(e.Key, key, e.Value.Text)
			}
		}
	}
	if n.Kind == document.Mapping {
		flatten("", n)
		return set
	}
	for _, item := range d.List(n, "set") {
		key, value, err := ParseSetting(item.Text)
		if err != nil {
			d.Fail(item, "%v", err)
			continue
		}
		add(item, key, value)
	}
	return set
}

// ParseSetting splits KEY=VALUE. The value may be empty or hold more equals signs.
func ParseSetting(text string) (key, value string, err error) {
	key, value, ok := strings.Cut(text, "=")
	if key = strings.TrimSpace(key); !ok || key == "" {
		return "", "", fmt.Errorf("%q is not of the form KEY=VALUE", text)
	}
	return key, value, nil
}

// folder checks that a folder of definitions, and all that it holds, is inside the scanned one.
func (d *decoder) folder(n *document.Node) string {
	name := filepath.FromSlash(strings.ReplaceAll(n.Text, `\`, "/"))
	if err := checkFolder(d.dir, name, map[string]bool{}); err != nil {
		d.Fail(n, "frameworks: %v", err)
	}
	return filepath.Join(d.dir, name)
}

func checkFolder(dir, name string, seen map[string]bool) error {
	resolved, err := inside(dir, name)
	if err != nil {
		return fmt.Errorf("%q %w", filepath.ToSlash(name), err)
	}
	if seen[resolved] {
		return nil
	}
	seen[resolved] = true
	if info, err := os.Stat(resolved); err != nil || !info.IsDir() {
		return err
	}
	entries, err := os.ReadDir(resolved)
	if err != nil {
		return err
	}
	entries = slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return e.Type().IsRegular() })
	for _, e := range entries {
		if err := checkFolder(dir, filepath.Join(name, e.Name()), seen); err != nil {
			return err
		}
	}
	return nil
}

var errOutside = errors.New("leads outside the scanned folder")

// inside follows the links in a relative path, and fails if it then is not under dir.
func inside(dir, name string) (string, error) {
	if !filepath.IsLocal(name) || strings.HasPrefix(name, "~") {
		return "", errOutside
	}
	root, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	if root, err = filepath.EvalSymlinks(root); err != nil {
		return "", err
	}
	resolved, err := filepath.EvalSymlinks(filepath.Join(root, name))
	if errors.Is(err, fs.ErrNotExist) {
		return "", errors.New("does not exist")
	} else if err != nil {
		return "", err
	}
	if rel, err := filepath.Rel(root, resolved); err != nil || !filepath.IsLocal(rel) {
		return "", errOutside
	}
	return resolved, nil
}
