package scan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/spelling"
)

// Definitions returns the built-in definitions and those in the folders, which must pass CheckDefinition.
func Definitions(dirs []string) ([]*framework.Definition, error) {
	return framework.Load(dirs, CheckDefinition)
}

// CheckDefinition is the framework.Check for what only the front ends and the interpreter know.
func CheckDefinition(f *framework.File) {
	library := f.Architecture.Library
	for _, language := range checkLanguages(f) {
		checkRouting(f, language)
		for name, module := range library.Modules {
			checkSummary(f, language, name, module)
		}
	}
	checkPrimitives(f, library.Functions, "functions")
	for kind, methods := range library.Methods {
		checkPrimitives(f, methods, "methods", kind)
	}
}

func inLibrary(path ...string) []string { return append([]string{"architecture", "library"}, path...) }

// checkLanguages returns the front ends of a definition's languages.
func checkLanguages(f *framework.File) (known []*lang.Language) {
	languages := Languages()
	var names []string
	for _, language := range languages {
		names = append(names, strings.ToLower(language.Name))
	}
	for i, name := range f.Languages {
		path := []string{"languages", strconv.Itoa(i)}
		switch found := slices.Index(names, strings.ToLower(name)); {
		case found >= 0:
			known = append(known, languages[found])
		case name == "":
			// The loader has reported it.
		case f.Plain && spelling.Nearest(name, names) == "":
			// Plain files are written for other tools too, but a slip would silently lose their hints.
			f.Ignore(path, "%s", framework.Unknown("language", name, names))
		default:
			f.Reject(path, "%s", framework.Unknown("language", name, names))
		}
	}
	return known
}

// checkRouting refuses routing that a scan would pass over.
func checkRouting(f *framework.File, language *lang.Language) {
	path := []string{"architecture", "routing"}
	switch routing := f.Architecture.Routing; {
	case routing == nil:
	case language.Declared() && routing.Registered != nil:
		f.Reject(path, `routes in %s must be "annotated", not "registered"`, language.Name)
	case language.Link != nil && routing.Registered == nil:
		f.Reject(path, `routes in %s must be "registered"`, language.Name)
	case language.Declared() && routing.Annotated == nil && routing.Programmed != nil:
		f.Reject(path, `routes in %s must be "annotated", not "programmed"`, language.Name)
	case !language.Declared() && routing.Programmed == nil && routing.Annotated != nil:
		f.Reject(path, `routes in %s must be "programmed", not "annotated"`, language.Name)
	}
}

func checkSummary(f *framework.File, language *lang.Language, name string, module framework.Module) {
	source := module.Source
	file, err := language.LowerSummary(name, strings.Join(source, "\n")+"\n", module.Dialect)
	if err != nil {
		f.Reject(inLibrary("modules", name), "the summary cannot be read as %s: %v", language.Name, err)
		return
	}
	for _, line := range file.Broken {
		// An entry of the source may hold several lines.
		entry := 0
		for ; entry < len(source)-1; entry++ {
			if line -= 1 + strings.Count(source[entry], "\n"); line <= 0 {
				break
			}
		}
		f.Reject(inLibrary("modules", name, "source", strconv.Itoa(entry)), "the summary of %q has a %s syntax error", name, language.Name)
	}
}

func checkPrimitives(f *framework.File, used map[string][]string, path ...string) {
	known := Primitives()
	for name := range used {
		if !slices.Contains(known, name) {
			f.Reject(append(inLibrary(path...), name), "%s", framework.Unknown("primitive", name, known))
		}
	}
}
