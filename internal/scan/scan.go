// Package scan runs the analysis: it finds the services in a folder, and judges each one's routes by its own rules.
package scan

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/build"
	"github.com/whocan-dev/whocan/internal/eval"
	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/guards"
	"github.com/whocan-dev/whocan/internal/lang"
	"github.com/whocan-dev/whocan/internal/lang/csharp"
	"github.com/whocan-dev/whocan/internal/lang/golang"
	"github.com/whocan-dev/whocan/internal/lang/java"
	"github.com/whocan-dev/whocan/internal/lang/javascript"
	"github.com/whocan-dev/whocan/internal/lang/php"
	"github.com/whocan-dev/whocan/internal/lang/python"
	"github.com/whocan-dev/whocan/internal/lang/ruby"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/routes"
	"github.com/whocan-dev/whocan/internal/source"
)

// Languages lists the front ends.
func Languages() []*lang.Language {
	return []*lang.Language{java.Language, python.Language, javascript.Language, golang.Language, ruby.Language, php.Language, csharp.Language}
}

// Run scans a folder.
func Run(ctx context.Context, opts Options) (*matrix.Result, error) {
	tree, definitions, err := Inputs(opts)
	if err != nil {
		return nil, err
	}
	return Tree(ctx, tree, definitions, opts)
}

// Inputs lists the files and loads the definitions that the options name.
func Inputs(opts Options) (*source.Tree, []*framework.Definition, error) {
	tree := opts.Tree
	definitions, err := Definitions(opts.Frameworks)
	if err == nil && tree == nil {
		tree, err = source.Open(opts.Dir)
	}
	if err != nil {
		return nil, nil, &InputError{err}
	}
	return tree, definitions, nil
}

// Tree scans files that are already listed. It does not read the Dir, Tree and Frameworks of its options.
func Tree(ctx context.Context, tree *source.Tree, definitions []*framework.Definition, opts Options) (*matrix.Result, error) {
	s := &scanner{ctx: ctx, opts: opts, log: program.NewLog(), result: &matrix.Result{Name: tree.Name}}
	for _, d := range definitions {
		s.result.Checked = append(s.result.Checked, d.ID)
	}
	for _, problem := range tree.Problems {
		s.log.Add(matrix.Skipped, matrix.Location{File: problem.Path}, "It was skipped: %s.", problem.Reason)
	}
	for _, language := range Languages() {
		s.files = program.NewFiles(tree, language, s.log)
		s.files.Shared = opts.Shared
		if err := s.language(definitions); err != nil {
			return nil, err
		}
	}
	if len(s.result.Services) == 0 {
		return nil, &InputError{noFramework(tree, definitions, s.log.Sorted())}
	}
	slices.SortStableFunc(s.result.Endpoints, func(a, b matrix.Endpoint) int {
		return cmp.Or(strings.Compare(a.Service, b.Service), strings.Compare(a.Route, b.Route), strings.Compare(a.Method, b.Method))
	})
	s.result.Diagnostics = s.log.Sorted()
	return s.result, nil
}

// A scanner holds one scan. Files and profile are those of the language in hand.
type scanner struct {
	ctx     context.Context
	opts    Options
	log     *program.Log
	result  *matrix.Result
	files   *program.Files
	profile *framework.Profile
	// project is read on first use, and hosted holds the folders of its modules that a service includes.
	project *build.Project
	hosted  map[string]bool
}

func (s *scanner) language(definitions []*framework.Definition) error {
	if len(s.files.Under(".")) == 0 {
		return nil
	}
	s.files.Tree.Keep()
	defer s.files.Tree.Release()
	defer s.files.ReportUnread()
	defer s.files.Wait()
	s.profile = framework.Merge(definitions, s.files.Language.Name)
	for _, d := range s.profile.Definitions {
		var err error
		switch routing := d.Architecture.Routing; {
		case routing == nil:
		case routing.Annotated != nil && d.Architecture.Components != nil && s.files.Language.Declared():
			err = s.annotated(d)
		case routing.Hosted != nil && s.files.Language.Declared():
			err = s.hostedBy(d)
		case routing.Programmed != nil && !s.files.Language.Declared():
			err = s.programmed(d)
		}
		if err != nil {
			return err
		}
	}
	return s.registered()
}

func (s *scanner) readProject() {
	if s.project == nil {
		s.project, s.hosted = build.Read(s.files.Tree, s.log), map[string]bool{}
	}
}

func (s *scanner) summaries() map[string]program.Summary {
	summaries := make(map[string]program.Summary, len(s.profile.Modules))
	for name, summary := range s.profile.Modules {
		summaries[name] = program.Summary(*summary)
	}
	return summaries
}

// A service is one application whose set-up code has run.
type service struct {
	name, dir string
	machine   *eval.Machine
	judge     *guards.Judge
	table     *routes.Table
	// uses reports whether the service uses a framework.
	uses func(*framework.Definition) bool
	// uncertain says why any route may be more open or more closed than it seems, and mayClose why any may only need more.
	uncertain, mayClose []string
}

// add judges a service's routes and puts it in the result.
func (s *scanner) add(svc *service) error {
	for n, base := 2, svc.name; slices.ContainsFunc(s.result.Services, func(other matrix.Service) bool { return other.Name == svc.name }); n++ {
		svc.name = fmt.Sprintf("%s-%d", base, n)
	}
	svc.judge.Audit = s.opts.Audit
	endpoints, err := svc.judge.Endpoints(svc.table, func(done int) error {
		if s.opts.Progress != nil {
			s.opts.Progress("Judging the routes of "+svc.name, done, len(svc.table.Routes))
		}
		return s.ctx.Err()
	})
	if err != nil {
		return err
	}
	if svc.machine.Starved {
		svc.uncertain = append(svc.uncertain, "set-up code ran past the interpreter's limits")
	}
	owners := map[string]bool{}
	for _, e := range endpoints {
		for _, guard := range e.Guards {
			owners[guard.Framework] = true
		}
		e.Service = svc.name
		s.result.Endpoints = append(s.result.Endpoints, svc.doubt(e))
	}
	for _, inert := range svc.judge.Inert {
		inert.Service = svc.name
		s.result.Inert = append(s.result.Inert, inert)
	}
	svc.judge.Inert = nil
	for _, rule := range svc.judge.URLRules() {
		rule.Service = svc.name
		s.result.URLRules = append(s.result.URLRules, rule)
	}
	described := matrix.Service{Name: svc.name, Dir: svc.dir, Language: s.files.Language.Name}
	described.Hierarchy, described.Declared = svc.machine.Hierarchy, s.declarations(svc.dir, endpoints)
	for _, d := range s.profile.Definitions {
		if owners[d.ID] || svc.uses(d) {
			described.Frameworks = append(described.Frameworks, matrix.Framework{ID: d.ID, Name: d.Name, Advice: matrix.Advice(d.Advice)})
		}
	}
	s.result.Services = append(s.result.Services, described)
	return nil
}

// doubt weakens a verdict by what is not known of the whole service.
func (svc *service) doubt(e matrix.Endpoint) matrix.Endpoint {
	for _, reason := range slices.Concat(svc.uncertain, svc.mayClose) {
		e.Requirement = access.All(e.Requirement, access.Unknown(reason))
		e.Evidence = append(e.Evidence, matrix.Step{Note: reason})
	}
	for _, reason := range svc.uncertain {
		e.Requirement = access.Any(e.Requirement, access.Unknown(reason))
	}
	if !e.Requirement.Level().Protected() {
		e.Guards = nil
	}
	return e
}

func noFramework(tree *source.Tree, definitions []*framework.Definition, diagnostics []matrix.Diagnostic) error {
	var known, found []string
	for _, d := range definitions {
		if d.Architecture.Routing != nil {
			known = append(known, d.Name)
		}
	}
	for _, language := range Languages() {
		found = append(found, fmt.Sprintf("%d %s", len(program.NewFiles(tree, language, nil).Under(".")), language.Name))
	}
	message := fmt.Sprintf("in %s: it has %s files outside test, built and vendored code, and none is part of an application of %s",
		tree.Name, strings.Join(found, ", "), strings.Join(known, ", "))
	for _, d := range diagnostics[:min(5, len(diagnostics))] {
		message += fmt.Sprintf("\n%s: %s", d.Location.File, d.Message)
	}
	return fmt.Errorf("%w %s", ErrNoFramework, message)
}
