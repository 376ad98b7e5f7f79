package scan

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/settings"
)

// environmentPrimitives are the names that an environment adds.
var environmentPrimitives = []string{"environment", "given", "configured", "readSettings"}

// An environment lets summaries read the user's values, as environment variables and as settings.
type environment struct {
	m   *eval.Machine
	set map[string]string
	// unset holds the variables that were read but not given.
	unset map[string]bool
	// files are those that settings may be in, read on first use.
	files  []string
	loaded *settings.Plain
}

func newEnvironment(m *eval.Machine, set map[string]string) *environment {
	e := &environment{m: m, set: set, unset: map[string]bool{}}
	m.Configured = e.configured
	m.Define("environment", eval.Primitive{Run: e.variable})
	m.Define("given", eval.Primitive{Run: func(_ *eval.Machine, a eval.Args) eval.Value {
		if value, given := set[a.Text(0)]; given {
			return typed(value)
		}
		return eval.Nil{}
	}})
	m.Define("configured", eval.Primitive{Run: func(_ *eval.Machine, a eval.Args) eval.Value {
		key, known := a.At(0).(string)
		if !known || e.settings().HasSection(key) {
			return nil
		}
		value := e.configured([]string{key}, a.Or(1, "default"))
		if text, isText := value.(string); isText && value != a.At(1) {
			return typed(text)
		}
		return value
	}})
	m.Define("readSettings", eval.Primitive{Run: func(_ *eval.Machine, a eval.Args) eval.Value {
		file, rooted := strings.CutPrefix(a.Text(0), "/")
		if !rooted {
			file = path.Join(m.Program.Root(), file)
		}
		if !m.Program.Tree.Has(file) {
			return eval.False
		}
		e.files, e.loaded = append([]string{file}, e.files...), nil
		return eval.True
	}})
	return e
}

func typed(value string) eval.Value {
	if number, err := strconv.Atoi(value); err == nil {
		return float64(number)
	}
	if lower := strings.ToLower(value); lower == "true" || lower == "false" {
		return eval.BoolOf(lower == "true")
	}
	return value
}

func (e *environment) variable(m *eval.Machine, a eval.Args) eval.Value {
	name, known := a.At(0).(string)
	if value, given := e.set[name]; given {
		return value
	} else if !known {
		return nil
	} else if name != "" {
		e.unset[name] = true
	}
	return m.Unset(name)
}

func (e *environment) settings() *settings.Plain {
	if e.loaded == nil {
		e.loaded = settings.LoadPlain(e.m.Program.Tree, e.files)
	}
	return e.loaded
}

// configured gives a setting as the user does, or else as a file of the project does, or else its default.
func (e *environment) configured(keys []string, fallback eval.Value) eval.Value {
	for _, key := range keys {
		for _, name := range []string{key, program.SimpleName(key), strings.ToUpper(strings.ReplaceAll(key, ".", "_"))} {
			if value, given := e.set[name]; given {
				return value
			}
		}
	}
	for _, key := range keys {
		switch value, file := e.settings().Get(key); {
		case file == "":
		case strings.Contains(value, "${") || strings.Contains(value, settings.Unknown):
			return e.m.Unknown("the setting " + key)
		default:
			e.m.Program.Log.Add(matrix.Assumed, matrix.Location{File: file}, "Settings are taken from %s; use --set KEY=VALUE to change one.", path.Base(file))
			return value
		}
	}
	if keys[0] == strings.ToUpper(keys[0]) && keys[0] != strings.ToLower(keys[0]) {
		e.unset[keys[0]] = true
	}
	if fallback == (eval.Nil{}) {
		return e.m.Unset(keys[0])
	}
	return fallback
}

// report says which variables were taken to be unset.
func (e *environment) report(log *program.Log, file string) {
	const shown = 5
	names := slices.Sorted(maps.Keys(e.unset))
	if len(names) == 0 {
		return
	}
	list := strings.Join(names[:min(shown, len(names))], ", ")
	if len(names) > shown {
		list += " and " + strconv.Itoa(len(names)-shown) + " more"
	}
	log.Add(matrix.Assumed, matrix.Location{File: file}, "Environment variables are taken to be unset (%s); use --set NAME=VALUE to give one.", list)
}
