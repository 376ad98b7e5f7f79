// Package beans models a container that finds components by their annotations,
// keeps those whose conditions hold, and injects them into one another.
package beans

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/annotation"
	"github.com/whocan-dev/whocan/internal/build"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/logic"
	"github.com/whocan-dev/whocan/internal/settings"
)

// A Container holds the components of one service.
type Container struct {
	Finder   *annotation.Finder
	Settings *settings.Settings
	// Files lists all the service's files, in any language.
	Files []string
	// Looks holds the searches for annotations that requests have made by reflection, until it is cleared.
	Looks []Look
	// Advice is all that set-up code has declared, in order.
	Advice []Advice

	m         *eval.Machine
	def       *framework.Components
	classPath *build.ClassPath
	// added holds the condition of each dependency that the build may leave out.
	added map[string]logic.Formula
	// application is the class that starts the service. Without one, every package is scanned.
	application *eval.Class
	scans       []scan
	imported    map[*eval.Class]logic.Formula
	// unseen names the imported configuration classes that are not in the scanned code.
	unseen         []string
	configurations []*eval.Class
	components     map[*eval.Class]*Bean
	factories      []*Bean
	byType         map[string][]*Bean
	byName         map[string]*Bean
	made           map[*eval.Class]eval.Value
	advised        map[advised][]Advice
	libraryBases   []*eval.Class
	expressions    map[expressionKey]*ir.Node
	// announcing is true while the settings that are read can decide the rules of every route.
	announcing bool
	// late holds the listeners that wait for the end of start-up.
	late []func()
}

// A Bean is a component, or what one of a component's factory methods makes.
type Bean struct {
	Name string
	// Class is the component's class, or that which holds the factory method.
	Class   *eval.Class
	factory *eval.Func
	// inferred is the type of what a factory makes, if it declares none.
	inferred *eval.Class
	// when is the condition under which the bean exists, once it has been worked out.
	when     *logic.Formula
	instance eval.Value
	// deciding is true while that condition is being worked out, and producing while the factory method runs.
	deciding, producing bool
}

// New makes the container of the service that application starts, which may be nil.
func New(m *eval.Machine, def *framework.Components, application *eval.Class, classPath *build.ClassPath, values *settings.Settings) *Container {
	c := &Container{
		Finder: annotation.New(m, def.Alias), Settings: values, m: m, def: def, classPath: classPath, added: map[string]logic.Formula{}, application: application,
		imported: map[*eval.Class]logic.Formula{}, components: map[*eval.Class]*Bean{}, byType: map[string][]*Bean{}, byName: map[string]*Bean{},
		expressions: map[expressionKey]*ir.Node{}, made: map[*eval.Class]eval.Value{}, advised: map[advised][]Advice{}, announcing: true,
	}
	for name, run := range allPrimitives() {
		m.Define(name, eval.Primitive{Run: func(_ *eval.Machine, a eval.Args) eval.Value { return run(c, a) }})
	}
	m.FillStatic, m.Produce = c.fillStatic, c.product
	return c
}

// Start finds the configuration: the packages that are scanned, the classes that are imported and the factory methods.
func (c *Container) Start() {
	c.configurations = c.Annotated(slices.Concat(c.def.Applications, c.def.AlwaysScanned, c.def.Factories, c.def.Imports, c.def.ScanPackages, c.def.ScanGroups)...)
	c.readRegistries()
	if c.application != nil {
		c.imported[c.application] = logic.True
	}
	followed := map[*eval.Class]bool{}
	for grew := true; grew; {
		grew = false
		for _, class := range c.configurations {
			if !followed[class] && c.Component(class) != nil {
				followed[class], grew = true, true
				c.follow(class)
			}
		}
	}
	for _, class := range c.configurations {
		if followed[class] {
			c.addFactories(class)
		}
	}
	// Conditions that were tested so far have not seen the factories.
	clear(c.byType)
	clear(c.byName)
	for _, bean := range c.components {
		bean.when = nil
	}
	// This comes before any bean is made, since a factory cannot run while its owner is half built.
	for _, b := range c.factories {
		if b.factory.Decl.Result == nil {
			b.inferred = c.inferredType(b)
			clear(c.byType)
		}
	}
}

// Finish ends start-up, once the rules are built. It stops reporting the settings that
// components read, and calls the listeners of those that have been made.
func (c *Container) Finish() {
	c.announcing = false
	for _, listen := range c.late {
		c.m.Setup(listen)
	}
}

// ConfigurationFiles lists the files that may hold configuration classes.
func (c *Container) ConfigurationFiles() (files []string) {
	for _, class := range c.configurations {
		files = append(files, class.File().Path)
	}
	return slices.Compact(files)
}

// Annotated lists the classes of the files that may carry one of the annotations.
func (c *Container) Annotated(entries ...string) []*eval.Class {
	return c.ClassesIn(annotation.Files(c.m.Program, entries...))
}

// ClassesIn parses files and lists their classes.
func (c *Container) ClassesIn(paths []string) (classes []*eval.Class) {
	for _, file := range c.m.Program.LoadAll(paths) {
		classes = append(classes, c.m.ClassesOf(file)...)
	}
	return classes
}

// readRegistries imports the classes that libraries list for loading without a scan.
func (c *Container) readRegistries() {
	for _, dir := range c.classPath.Dirs() {
		for _, registry := range c.def.Registries {
			if file := path.Join(dir, registry); c.m.Program.Tree.Has(file) {
				text, _ := c.m.Program.Tree.Read(file) // An unreadable list names nothing.
				for line := range strings.Lines(string(text)) {
					line, _, _ = strings.Cut(line, "#")
					for _, name := range strings.FieldsFunc(line, func(r rune) bool { return strings.ContainsRune(",=\\ \t\n", r) }) {
						if class, ok := c.m.Symbol(name).(*eval.Class); ok && !class.Library() {
							c.bring(class, logic.True)
						}
					}
				}
			}
		}
	}
}

func (c *Container) bring(class *eval.Class, when logic.Formula) {
	c.imported[class] = c.m.Logic.Or(c.imported[class], when)
	if bean := c.components[class]; bean != nil {
		bean.when = nil // It was worked out without this way in.
	}
	if !slices.Contains(c.configurations, class) {
		c.configurations = append(c.configurations, class)
	}
}

// follow adds the packages and classes that a configuration brings in.
func (c *Container) follow(class *eval.Class) {
	written := class.Decl.Annotations
	scans := c.Finder.First(class, written, slices.Concat(c.def.ScanPackages, c.def.Applications)...) != nil
	imports := c.Finder.Values(class, written, c.def.Imports)
	groups := c.Finder.Values(class, written, c.def.ScanGroups)
	if !scans && len(groups)+len(imports) == 0 && len(class.Decl.Classes) == 0 || c.When(c.Component(class)) == logic.False {
		return
	}
	if scans {
		c.addScan(class, func(entries []string) []eval.Value { return c.Finder.Values(class, written, entries) })
	}
	for _, nested := range groups {
		c.addScan(class, func(entries []string) []eval.Value { return c.nestedValues(nested, entries) })
	}
	for _, inner := range c.m.ClassesOf(class.File()) {
		if _, isImported := c.imported[class]; isImported && inner.Outer == class && c.stereotyped(inner) {
			imports = append(imports, inner)
		}
	}
	for _, v := range imports {
		if target, ok := v.(*eval.Class); ok {
			c.bring(target, c.When(c.Component(class)))
		} else {
			c.unseen = append(c.unseen, eval.NameOf(v))
		}
	}
}

func (c *Container) stereotyped(class *eval.Class) bool {
	stereotypes := slices.Concat(c.def.Stereotypes, c.def.Applications)
	for _, conditional := range c.def.ConditionalStereotypes {
		stereotypes = append(stereotypes, conditional.Annotations...)
	}
	return c.Finder.First(class, class.Decl.Annotations, stereotypes...) != nil
}

// Component returns the bean that the container makes of a class, or nil. Its conditions may still rule it out.
func (c *Container) Component(class *eval.Class) *Bean {
	if bean := c.components[class]; bean != nil || class.Library() || class.Decl.Flags&ir.Abstract != 0 {
		return bean
	}
	_, isImported := c.imported[class]
	if !isImported && !c.bound(class) && (!c.stereotyped(class) || !c.Scanned(class)) {
		return nil
	}
	bean := &Bean{Name: defaultName(class.Decl.Name), Class: class}
	if a := c.Finder.First(class, class.Decl.Annotations, c.def.Stereotypes...); a != nil {
		bean.Name = cmp.Or(firstText(a.Values("value")), bean.Name)
	}
	c.components[class] = bean
	return bean
}

func firstText(values []eval.Value) (text string) {
	if len(values) > 0 {
		text, _ = values[0].(string)
	}
	return text
}

func defaultName(class string) string {
	if len(class) < 2 || class[1] >= 'A' && class[1] <= 'Z' {
		return class
	}
	return strings.ToLower(class[:1]) + class[1:]
}

func (c *Container) addFactories(class *eval.Class) {
	for _, fn := range c.Methods(class) {
		if a := c.Finder.OnMethod(class, fn, c.def.Factories...); a != nil && fn.Decl.Flags&ir.Constructor == 0 {
			c.factories = append(c.factories, &Bean{Name: cmp.Or(firstText(a.Values("value", "name")), fn.Decl.Name), Class: class, factory: fn})
		}
	}
}

// Methods lists a class's own and inherited methods, less those that are overridden.
func (c *Container) Methods(class *eval.Class) (methods []*eval.Func) {
	overridden := map[*eval.Func]bool{}
	for _, owner := range c.m.Order(class) {
		for _, fn := range owner.Methods() {
			if !overridden[fn] && !owner.Library() && fn.Decl.Flags&ir.Constructor == 0 {
				methods = append(methods, fn)
				for _, hidden := range c.Finder.Declarations(class, fn) {
					overridden[hidden] = true
				}
			}
		}
	}
	return methods
}

// written returns the annotations on a bean's own declaration, and the class that they are in.
func (b *Bean) written() (*eval.Class, []*ir.Annotation) {
	if b.factory != nil {
		return b.factory.Class(), b.factory.Decl.Annotations
	}
	return b.Class, b.Class.Decl.Annotations
}

// When is the condition under which a bean exists.
func (c *Container) When(b *Bean) logic.Formula {
	if b.when != nil {
		return *b.when
	}
	// A condition that asks for beans sees neither this one nor those that its factory methods make.
	if b.deciding || b.factory != nil && c.Component(b.Class).deciding {
		return logic.False
	}
	b.deciding = true
	when := logic.True
	if b.factory != nil {
		when = c.When(c.Component(b.Class))
	} else if !c.bound(b.Class) {
		when = c.m.Logic.Or(c.imported[b.Class], c.found(b.Class))
	}
	when = c.m.Logic.And(when, c.unseenConditions(b))
	on, written := b.written()
	for _, condition := range c.def.Conditions {
		for _, a := range c.Finder.All(on, written, condition.Annotations...) {
			if when != logic.False {
				when = c.m.Logic.And(when, c.test(condition.Test, a, c.typeOf(b)))
			}
		}
	}
	b.when, b.deciding = &when, false
	return when
}

func (c *Container) typeOf(b *Bean) *eval.Class {
	if b.factory == nil {
		return b.Class
	}
	if b.factory.Decl.Result == nil {
		return cmp.Or(b.inferred, c.m.AsClass(c.m.TypeNamed(b.Class.Scope(), "Object")))
	}
	return c.m.AsClass(c.m.TypeIn(b.factory.Class().Scope(), b.factory.Decl.Result))
}

// inferredType runs a factory that declares no type. In a summary one class may be both a builder
// and what it builds, so the product counts only as the interface that its class implements.
func (c *Container) inferredType(b *Bean) *eval.Class {
	class := c.typeOf(b)
	if c.When(b) == logic.False {
		return class
	}
	c.m.Each(c.Instance(b), func(v eval.Value) eval.Value {
		if o, ok := v.(*eval.Object); ok {
			class = o.Class
		}
		return v
	})
	order := c.m.Order(class)
	if bases := class.Decl.Bases; class.Library() && len(bases) > 0 {
		if i := slices.IndexFunc(order, func(base *eval.Class) bool { return base.Decl.Name == bases[len(bases)-1].Text }); i >= 0 {
			return order[i]
		}
	}
	return class
}
