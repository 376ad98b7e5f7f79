package build

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/source"
)

type artifact struct {
	Group   string `xml:"groupId"`
	Name    string `xml:"artifactId"`
	Version string `xml:"version"`
	Scope   string `xml:"scope"`
}

type pom struct {
	Name         string     `xml:"artifactId"`
	Parent       artifact   `xml:"parent"`
	Dependencies []artifact `xml:"dependencies>dependency"`
	Managed      []artifact `xml:"dependencyManagement>dependencies>dependency"`
	Properties   struct {
		Entries []struct {
			XMLName xml.Name
			Value   string `xml:",chardata"`
		} `xml:",any"`
	} `xml:"properties"`
	Profiles []struct {
		Default      bool       `xml:"activation>activeByDefault"`
		Dependencies []artifact `xml:"dependencies>dependency"`
	} `xml:"profiles>profile"`
}

func readMaven(_ *source.Tree, m *Module, text []byte) error {
	var project pom
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict = false
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&project); err != nil {
		return err
	}
	m.Name, m.parent = cmp.Or(strings.TrimSpace(project.Name), m.Name), strings.TrimSpace(project.Parent.Name)
	for _, profile := range project.Profiles {
		if profile.Default {
			project.Dependencies = append(project.Dependencies, profile.Dependencies...)
		}
	}
	id := func(a artifact) string { return strings.TrimSpace(a.Group) + ":" + strings.TrimSpace(a.Name) }
	for _, a := range project.Dependencies {
		if strings.TrimSpace(a.Scope) != "test" {
			m.Dependencies, m.local = append(m.Dependencies, id(a)), append(m.local, strings.TrimSpace(a.Name))
		}
	}
	for _, a := range slices.Concat(project.Dependencies, project.Managed, []artifact{project.Parent}) {
		version := strings.TrimSpace(a.Version)
		for _, property := range project.Properties.Entries {
			version = strings.ReplaceAll(version, "${"+property.XMLName.Local+"}", strings.TrimSpace(property.Value))
		}
		m.Versions[id(a)] = cmp.Or(version, m.Versions[id(a)])
	}
	return nil
}
