package scan

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/program"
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
		return r.files.Linker() != nil || path.Dir(file) != root && !inPackage || notServed.MatchString(file)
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
		return notServed.MatchString(file) || examples.MatchString(file) && !slices.ContainsFunc(r.creators, examples.MatchString)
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

// A unit is a function or method at the top of a file or, if it has no name, the file's own statements.
type unit struct {
	file, class, name string
	line              int32
	nodes             []*ir.Node
}

func (u unit) start(started *run, module *eval.Module) {
	if u.name == "" {
		startModule(started, module)
	} else {
		started.machine.StartFrom(module, u.class, u.name)
	}
}

// calledAs is the name by which other code reaches a unit.
func (u unit) calledAs(constructor string) string {
	if u.name == constructor {
		return u.class
	}
	return u.name
}

func (r *registeredScan) unitsOf(file string) (units []unit) {
	var add func(class string, n *ir.Node)
	add = func(class string, n *ir.Node) {
		u, value := unit{file: file, class: class, line: n.Line, nodes: []*ir.Node{n}}, n
		for value.Op == ir.Assign || value.Op == ir.Declare && value.A != nil {
			if u.name = value.Text; value.Op == ir.Assign {
				u.name, value = value.A.Text, value.B
			} else {
				value = value.A
			}
		}
		switch {
		case n.Op == ir.ClassDecl && len(n.Class.Body) > 0:
			for _, member := range n.Class.Body {
				add(n.Class.Name, member)
			}
			return
		case n.Op == ir.FuncDecl:
			u.name, u.class = n.Func.Name, class+n.Func.Receiver
		case value.Op != ir.Lambda:
			u.name, u.class = "", ""
		case u.name == r.files.Language.Protocol.Exports || u.name == ir.Exported+"default":
			u.name = "default"
		}
		units = append(units, u)
	}
	for _, n := range r.files.Peek(file).Body {
		add("", n)
	}
	slices.SortStableFunc(units, func(a, b unit) int { return int(a.line - b.line) })
	return units
}

// makers lists the units of a file in which an application is made.
func (r *registeredScan) makers(file string) (makers []unit) {
	text, _ := r.files.Tree.Read(file) // It was read a moment ago.
	units := r.unitsOf(file)
	for _, at := range r.makesApplication.FindAllIndex(text, -1) {
		line := int32(1 + bytes.Count(text[:at[1]], []byte("\n")))
		for _, u := range slices.Backward(units) {
			if u.line <= line {
				makers = append(makers, u)
				break
			}
		}
	}
	return makers
}

// above lists the units of a project that mention any of some others. It stops once it has more than most.
func (r *registeredScan) above(root string, units []unit, most int) (callers []unit) {
	var names []string
	for _, u := range units {
		if name := u.calledAs(r.files.Language.Protocol.Init); name != "" && name != "default" && name != r.files.Language.Protocol.Main {
			names = append(names, name)
		}
	}
	files := slices.DeleteFunc(r.files.Under(root), func(file string) bool { return len(names) == 0 || notServed.MatchString(file) })
	for _, file := range r.files.Containing(files, program.Mentioning(names...)) {
		// A name as common as New says little unless the file also names the package or module that declares it.
		text, _ := r.files.Tree.Read(file) // It was read a moment ago.
		near := slices.DeleteFunc(slices.Clone(units), func(u unit) bool {
			stem := strings.TrimSuffix(path.Base(u.file), path.Ext(u.file))
			return !bytes.Contains(text, []byte(u.calledAs(r.files.Language.Protocol.Init))) || u.class == "" && path.Dir(u.file) != path.Dir(file) && !bytes.Contains(text, []byte(path.Base(path.Dir(u.file)))) && !bytes.Contains(text, []byte(stem))
		})
		if len(near) == 0 || len(callers) > most {
			continue
		}
		for _, caller := range r.unitsOf(file) {
			if slices.ContainsFunc(near, func(u unit) bool { return mentions(caller.nodes, u.calledAs(r.files.Language.Protocol.Init)) }) {
				callers = append(callers, caller)
			}
		}
	}
	return callers
}

func mentions(nodes []*ir.Node, name string) bool {
	return name != "" && ir.AnyHolds(nodes, name, func(n *ir.Node) bool { return (n.Op == ir.Name || n.Op == ir.Attr) && n.Text == name })
}

// ascent lists some units and those that lead to them, level by level.
func (r *registeredScan) ascent(root string, units []unit) (levels [][]unit) {
	const widest = 30
	seen := map[*ir.Node]bool{}
	for range maxAscent {
		units = slices.DeleteFunc(units, func(u unit) bool {
			repeated := seen[u.nodes[0]]
			seen[u.nodes[0]] = true
			return repeated
		})
		if len(units) == 0 || len(units) > widest && len(levels) > 0 {
			break
		}
		levels = append(levels, units)
		units = r.above(root, units, widest+len(seen))
	}
	return levels
}

// callers lists the units to start from in order to make a file's application, the outermost first.
func (r *registeredScan) callers(root, file string) (callers []unit) {
	for _, level := range r.ascent(root, r.makers(file)) {
		callers = append(callers, level...)
	}
	callers = callers[:min(len(callers), maxCallers)]
	slices.Reverse(callers)
	return slices.CompactFunc(callers, func(a, b unit) bool { return a.file == b.file && a.name == b.name && a.class == b.class })
}

// A leading is the functions that make an application, and the names of those that lead to them.
type leading struct {
	names []string
	units []unit
	// functions holds the file and name of each.
	functions map[[2]string]bool
}

func (r *registeredScan) leadingTo(root string) *leading {
	if r.leading[root] == nil {
		l := &leading{functions: map[[2]string]bool{}}
		var makers []unit
		for _, file := range r.creators {
			if r.rootOf(file) == root {
				makers = append(makers, r.makers(file)...)
			}
		}
		for _, u := range slices.Concat(r.ascent(root, makers)...) {
			l.functions[[2]string{u.file, u.name}] = true
			l.names, l.units = append(l.names, u.calledAs(r.files.Language.Protocol.Init)), append(l.units, u)
		}
		l.units = l.units[:min(len(makers), len(l.units))]
		r.leading[root] = l
	}
	return r.leading[root]
}

// reaches reports whether a function is part of the making of an application, or mentions a function that leads to it.
func (l *leading) reaches(fn *ir.Func) bool {
	declares := func(n *ir.Node) bool { return n.Func == fn }
	return slices.ContainsFunc(l.units, func(u unit) bool { return ir.AnyHolds(u.nodes, "", declares) }) ||
		slices.ContainsFunc(l.names, func(name string) bool { return mentions([]*ir.Node{fn.Body}, name) })
}
