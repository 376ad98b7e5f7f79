// Package ruleset generates small Spring Boot applications with random routes and
// security rules. It has no idea of what the rules mean: only Spring says that.
package ruleset

import (
	"fmt"
	"math/rand/v2"
)

// The roles and the permission that generated rules may name.
const (
	Admin      = "ADMIN"
	Staff      = "STAFF"
	Permission = "data:read"
)

// A Set is one generated application.
type Set struct {
	Seed uint64

	contextPath string
	controllers []controller
	// methodSecurity is the annotation that enables method security, if any.
	methodSecurity string
	ignored        []string
	// chains are in the order of their declaration.
	chains []chain
}

type controller struct {
	resource string
	guard    string
	handlers []handler
}

type handler struct {
	// method is empty for a handler that takes every method.
	method string
	path   string
	guard  string
}

type chain struct {
	// order is 0 for a chain with no @Order, which comes last.
	order int
	// patterns is empty for a chain that takes every request.
	patterns []string
	style    style
	// legacy chooses authorizeRequests over authorizeHttpRequests.
	legacy bool
	rules  []rule
}

// A rule with neither a method nor patterns is for any request.
type rule struct {
	method      string
	patterns    []string
	spelling    spelling
	requirement string
}

// A style is a way to lay out the rules of a chain.
type style int

const (
	lambdaStyle style = iota
	statementStyle
	chainedStyle
)

// A spelling is a way to pass a rule its patterns.
type spelling int

const (
	asLiterals spelling = iota
	asConstant
	asAntMatchers
)

// Generate makes the set of a seed, which is the same on every run.
func Generate(seed uint64) Set {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 0)), set: Set{Seed: seed}}
	if g.chance(15) {
		g.set.contextPath = "/app"
	}
	g.addControllers()
	g.addChains()
	return g.set
}

// MainClass names the class that starts the application.
func (s Set) MainClass() string { return s.javaPackage() + ".Application" }

func (s Set) javaPackage() string { return fmt.Sprintf("seed%d", s.Seed) }
