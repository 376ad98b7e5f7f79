package csharp

import (
	"encoding/xml"
	"io"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

const projectExtension = ".csproj"

var (
	testPackage = lazyregexp.New(`(?i)^(Microsoft\.NET\.Test\.Sdk|xunit|nunit|MSTest|TUnit)\b`)
	testName    = lazyregexp.New(`(?i)\.\w*tests?$`)
)

// projectFile is what is read of a project's file.
type projectFile struct {
	References []item `xml:"ItemGroup>ProjectReference"`
	Packages   []item `xml:"ItemGroup>PackageReference"`
	Usings     []item `xml:"ItemGroup>Using"`
	Sources    []item `xml:"ItemGroup>Compile"`
}

type item struct {
	Include string `xml:",attr"`
	Remove  string `xml:",attr"`
	Alias   string `xml:",attr"`
	Static  string `xml:",attr"`
}

func slashed(name string) string { return strings.ReplaceAll(name, `\`, "/") }

// projects lists a tree's projects.
func projects(tree lang.Tree) (found []*lang.Project) {
	for _, file := range tree.Under(".") {
		if path.Ext(file) != projectExtension {
			continue
		}
		p := &lang.Project{Name: strings.TrimSuffix(path.Base(file), projectExtension), File: file}
		var read projectFile
		text, err := tree.Read(file)
		if p.Fault = err; err == nil {
			decoder := xml.NewDecoder(strings.NewReader(string(text)))
			decoder.CharsetReader = func(_ string, decoded io.Reader) (io.Reader, error) { return decoded, nil }
			p.Fault = decoder.Decode(&read)
		}
		p.Test = testName().MatchString(p.Name) || slices.ContainsFunc(read.Packages, func(i item) bool { return testPackage().MatchString(i.Include) })
		for _, reference := range read.References {
			p.References = append(p.References, path.Join(path.Dir(file), slashed(reference.Include)))
		}
		for _, used := range read.Usings {
			if used.Include != "" {
				p.Imports = append(p.Imports, using(1, used.Alias, used.Include, strings.EqualFold(used.Static, "true")))
			}
		}
		for _, source := range read.Sources {
			for pattern := range strings.SplitSeq(source.Remove, ";") {
				if pattern = strings.TrimSpace(pattern); pattern != "" {
					p.Removed = append(p.Removed, path.Join(path.Dir(file), slashed(pattern)))
				}
			}
		}
		found = append(found, p)
	}
	return found
}
