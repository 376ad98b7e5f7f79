package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/routes"
)

// This file finds where a program starts. It tries the entries that the project names, and then
// the code that makes each application which those did not reach, from its outermost caller inwards.

const (
	// maxEntries bounds the entries that are tried in one project, and maxCallers the functions for one application.
	maxEntries, maxCallers = 40, 8
	// maxAscent is how many calls above the making of an application its callers are sought.
	maxAscent = 4
)

func (r *registeredScan) startAll() error {
	var roots []string
	for _, file := range r.creators {
		if root := r.rootOf(file); !slices.Contains(roots, root) {
			roots = append(roots, root)
		}
	}
	reached := map[string]bool{}
	for _, root := range roots {
		pending := func() []string {
			return slices.DeleteFunc(slices.Clone(r.creators), func(file string) bool { return reached[file] || r.rootOf(file) != root })
		}
		try := func(entry string, begin func(*run, *eval.Module)) {
			started := r.start(r.rootOf(entry), entry, func(started *run) {
				if module := r.moduleAt(started, entry); module != nil {
					begin(started, module)
				}
			})
			if started != nil && slices.ContainsFunc(r.found, func(app *application) bool { return app.run == started }) {
				for _, file := range r.creators {
					reached[file] = reached[file] || started.machine.Touched(file)
				}
			}
		}
		for _, entry := range r.entries(root) {
			// Each program of a compiled language is another, though they may share the code that makes their applications.
			if compiled := r.files.Language.Protocol.Start != ""; compiled && r.importsCreator(entry) || !compiled && len(pending()) > 0 {
				try(entry, startModule)
			}
		}
		for _, script := range r.scripts(root) {
			if len(pending()) > 0 || r.looksUnfinished(root) {
				try(script, func(started *run, module *eval.Module) {
					if path.Dir(script) == root {
						started.machine.Start(started.machine.Script(script), false)
					} else {
						started.machine.RestartAsMain(module)
					}
				})
			}
		}
		for _, file := range pending() {
			for _, caller := range r.callers(root, file) {
				if !reached[file] {
					try(caller.file, caller.start)
				}
			}
		}
	}
	return r.ctx.Err()
}

// importsCreator reports whether a program's package, or one that it imports at any depth, may make an application.
func (r *registeredScan) importsCreator(entry string) bool {
	linker := r.files.Linker()
	own, _ := linker.Resolve(entry, ".")
	seen, pending := map[string]bool{path.Dir(entry): true}, slices.Clone(own)
	for i := 0; i < len(pending); i++ {
		if slices.Contains(r.creators, pending[i]) {
			return true
		}
		for _, n := range r.files.Peek(pending[i]).Body {
			if n.Op != ir.Import {
				continue
			}
			if files, _ := linker.Resolve(pending[i], n.A.Text); len(files) > 0 && !seen[path.Dir(files[0])] {
				seen[path.Dir(files[0])], pending = true, append(pending, files...)
			}
		}
	}
	return false
}

// scripts lists the files at the top of a project, and of its packages, that do something when they are run as the program.
func (r *registeredScan) scripts(root string) []string {
	const most = 6
	main := r.files.Language.Protocol.Main
	files := slices.DeleteFunc(r.files.Under(root), func(file string) bool {
		inPackage := path.Dir(path.Dir(file)) == root && path.Base(file) == main+r.files.Language.Extension
		return r.files.Linker() != nil || path.Dir(file) != root && !inPackage || notServed().MatchString(file)
	})
	files = r.files.Containing(files, func(text []byte) bool { return bytes.Contains(text, []byte(strings.Trim(main, "_"))) })
	return files[:min(len(files), most)]
}

// looksUnfinished reports whether a project's applications have routers that they do not mount, or no routes of their own.
func (r *registeredScan) looksUnfinished(root string) bool {
	return !slices.ContainsFunc(r.found, func(app *application) bool {
		return app.root == root && len(app.unmounted) == 0 && slices.ContainsFunc(app.table.Routes, func(route *routes.Route) bool { return !route.Supplied })
	})
}

// startModule loads a module as a server would, and runs it as a program if that makes no application.
func startModule(started *run, module *eval.Module) {
	m := started.machine
	if m.Start(module, m.Program.Language.Link != nil); !started.registry.Made() {
		m.RestartAsMain(module)
	}
}

func (r *registeredScan) entries(root string) (entries []string) {
	if linker := r.files.Linker(); linker != nil {
		entries = linker.Entries(root)
	}
	for _, name := range r.Launchers {
		for _, file := range r.files.Under(root) {
			if path.Base(file) == name && strings.Count(strings.TrimPrefix(file, root+"/"), "/") < 2 && !slices.Contains(entries, file) {
				entries = append(entries, file)
			}
		}
	}
	entries = slices.DeleteFunc(entries, func(file string) bool {
		return notServed().MatchString(file) || examples().MatchString(file) && !slices.ContainsFunc(r.creators, examples().MatchString)
	})
	return entries[:min(len(entries), maxEntries)]
}

// rootOf is the folder of a file's project. Without manifests, it is the one from which most of the file's imports can be found.
func (r *registeredScan) rootOf(file string) string {
	if linker := r.files.Linker(); linker != nil {
		return linker.Root(file)
	} else if r.files.Language.Manifest != "" {
		return r.files.ManifestRoot(file)
	}
	var imported []string
	for _, n := range r.files.Peek(file).Body {
		for _, n := range append([]*ir.Node{n}, n.List...) {
			if n.Op == ir.Import && !strings.HasPrefix(n.A.Text, ".") {
				imported = append(imported, n.A.Text)
			}
		}
	}
	best, most := path.Dir(file), 0
	for best != "." && r.files.ModuleUnder(path.Dir(best), path.Base(best)) != "" && r.files.ModuleUnder(best, "") != "" {
		best = path.Dir(best)
	}
	for dir := path.Dir(file); ; dir = path.Dir(dir) {
		count := len(slices.DeleteFunc(slices.Clone(imported), func(name string) bool { return r.files.ModuleUnder(dir, name) == "" }))
		if count > most && (len(dir) <= len(best) || dir == "." || count > 1) || count == most && dir == best {
			best, most = dir, count
		}
		if dir == "." {
			return best
		}
	}
}

func (r *registeredScan) moduleAt(started *run, file string) *eval.Module {
	if r.files.Linker() != nil {
		return started.machine.ModuleAt(file)
	}
	name := strings.TrimSuffix(strings.TrimPrefix(file, started.root+"/"), r.files.Language.Extension)
	if folder := strings.ReplaceAll(path.Dir(name), "/", "."); r.files.ModuleUnder(started.root, folder) == file && folder != "." {
		return started.machine.Module(folder)
	}
	return started.machine.Module(strings.ReplaceAll(name, "/", "."))
}
