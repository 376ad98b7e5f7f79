package build

import (
	"bytes"
	"cmp"
	"encoding/xml"
	"io"
	"slices"
	"strings"
)

type artifact struct {
	Group      string     `xml:"groupId"`
	Name       string     `xml:"artifactId"`
	Version    string     `xml:"version"`
	Scope      string     `xml:"scope"`
	Optional   string     `xml:"optional"`
	Exclusions []artifact `xml:"exclusions>exclusion"`
}

func (a artifact) id() string { return strings.TrimSpace(a.Group) + ":" + strings.TrimSpace(a.Name) }

type pom struct {
	artifact
	Plugins      []artifact `xml:"build>plugins>plugin"`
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
		Default      string     `xml:"activation>activeByDefault"`
		Dependencies []artifact `xml:"dependencies>dependency"`
	} `xml:"profiles>profile"`
}

func readMaven(m *Module, text []byte) error {
	var project pom
	decoder := xml.NewDecoder(bytes.NewReader(text))
	decoder.Strict = false
	// The text is UTF-8 by now, whatever its declaration says.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	if err := decoder.Decode(&project); err != nil {
		return err
	}
	m.Name, m.group = cmp.Or(strings.TrimSpace(project.Name), m.Name), strings.TrimSpace(cmp.Or(project.Group, project.Parent.Group))
	if project.Parent.Name != "" {
		m.parent = project.Parent.id()
	}
	for name, value := range map[string]string{"groupId": m.group, "artifactId": m.Name, "parent.groupId": project.Parent.Group, "parent.artifactId": project.Parent.Name} {
		m.properties["project."+name] = strings.TrimSpace(value)
	}
	for _, property := range project.Properties.Entries {
		m.properties[property.XMLName.Local] = strings.TrimSpace(property.Value)
	}
	for _, profile := range project.Profiles {
		if strings.TrimSpace(profile.Default) == "true" {
			project.Dependencies = append(project.Dependencies, profile.Dependencies...)
		}
	}
	for _, a := range project.Managed {
		m.managed[a.id()] = strings.TrimSpace(a.Scope)
	}
	for _, a := range project.Dependencies {
		d := dependency{id: a.id(), scope: strings.TrimSpace(a.Scope), optional: strings.TrimSpace(a.Optional) == "true"}
		for _, exclusion := range a.Exclusions {
			d.excluded = append(d.excluded, exclusion.id())
		}
		m.own.dependencies = append(m.own.dependencies, d)
	}
	for _, a := range slices.Concat(project.Plugins, project.Managed, project.Dependencies, []artifact{project.Parent}) {
		m.Versions[a.id()] = cmp.Or(strings.TrimSpace(a.Version), m.Versions[a.id()])
	}
	return nil
}
