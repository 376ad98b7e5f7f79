package build

import (
	"path"
	"regexp"
	"strings"

	"github.com/whocan-dev/whocan/internal/source"
)

var (
	gradleComment = regexp.MustCompile(`(?s)(?:^|\s)/\*.*?\*/|(?:^|\s)//[^\n]*`)
	// A declaration may go on over several lines, each of which ends with a comma or a parenthesis.
	gradleDependency = regexp.MustCompile(`(?m)(?:^|[{;])\s*"?(?:implementation|api|compile|runtimeOnly|runtime)"?[ (](?:[^\n]*[,(]\s*\n)*[^\n]*`)
	gradleCoordinate = regexp.MustCompile(`["']([\w.-]+:[\w.-]+)(?::([^"']*))?["']|group\s*[:=]\s*["']([^"']+)["']\s*,\s*name\s*[:=]\s*["']([^"']+)["']`)
	gradleProject    = regexp.MustCompile(`project\s*\([^)]*?([\w.-]+)["']|\bprojects\.(?:\w+\.)*(\w+)`)
	gradleAlias      = regexp.MustCompile(`\blibs\.(?:bundles\.)?([\w.]+)`)
	gradlePlugin     = regexp.MustCompile(`id\s*\(?["']([\w.-]+)["']\)?\s*version\s*\(?["']([^"']+)`)
	gradleShared     = regexp.MustCompile(`\b(?:subprojects|allprojects)\b`)
	catalogEntry     = regexp.MustCompile(`(?m)^([\w.-]+)\s*=\s*(\[[^\]]*\]|.*)`)
	catalogWord      = regexp.MustCompile(`"([\w.-]+)"`)
	aliasSeparators  = strings.NewReplacer("-", ".", "_", ".")
)

func readGradle(tree *source.Tree, m *Module, text []byte) error {
	script := gradleComment.ReplaceAllString(string(text), " ")
	m.shared = gradleShared.MatchString(script)
	for _, plugin := range gradlePlugin.FindAllStringSubmatch(script, -1) {
		m.Versions[plugin[1]+":plugin"] = plugin[2]
	}
	for _, coordinate := range gradleCoordinate.FindAllStringSubmatch(script, -1) {
		if coordinate[2] != "" {
			m.Versions[coordinate[1]] = coordinate[2]
		}
	}
	catalog := readCatalog(tree, m.Dir)
	for _, declaration := range gradleDependency.FindAllString(script, -1) {
		for _, alias := range gradleAlias.FindAllStringSubmatch(declaration, -1) {
			declaration += " " + catalog[alias[1]]
			for _, member := range catalogWord.FindAllStringSubmatch(catalog[alias[1]], -1) {
				declaration += " " + catalog[aliasSeparators.Replace(member[1])]
			}
		}
		for _, c := range gradleCoordinate.FindAllStringSubmatch(declaration, -1) {
			m.Dependencies = append(m.Dependencies, c[1]+strings.TrimSuffix(c[3]+":"+c[4], ":"))
		}
		for _, project := range gradleProject.FindAllStringSubmatch(declaration, -1) {
			m.local = append(m.local, project[1]+project[2])
		}
	}
	return nil
}

// readCatalog gives the text of each entry of the nearest version catalog, by its alias.
func readCatalog(tree *source.Tree, dir string) map[string]string {
	file := path.Join(dir, "gradle/libs.versions.toml")
	if !tree.Has(file) && dir != "." {
		return readCatalog(tree, path.Dir(dir))
	}
	text, _ := tree.Read(file) // Without a catalog, aliases name nothing.
	entries := map[string]string{}
	for _, entry := range catalogEntry.FindAllStringSubmatch(string(text), -1) {
		entries[aliasSeparators.Replace(entry[1])] += " " + entry[2]
	}
	return entries
}
