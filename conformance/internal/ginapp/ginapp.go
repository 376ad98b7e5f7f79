// Package ginapp generates small Gin applications with random groups, guards and order of
// middleware. It has no idea of who may call a route: only Gin says that.
package ginapp

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// The roles and the flag that generated guards may ask for.
const (
	Editor    = "editor"
	Auditor   = "auditor"
	AdminFlag = "IsAdmin"
)

// An App is one generated application. Its users send their key as a bearer token.
type App struct {
	Seed uint64

	// guards holds the declarations of package auth that vary.
	guards []string
	// setup is the body of the function that makes the engine.
	setup []string
	// local and foreign hold the functions that are handed a router, in package main and in package api.
	local, foreign []string
}

// Generate makes the application of a seed, which is the same on every run.
func Generate(seed uint64) App {
	g := &generator{Rand: rand.New(rand.NewPCG(seed, 1)), app: App{Seed: seed}, taken: map[string]bool{}}
	g.addGuards()
	g.addSetup()
	return g.app
}

// Name names the application's folder.
func (a App) Name() string { return fmt.Sprint("seed-", a.Seed) }

// String gives the code that sets this application apart from others.
func (a App) String() string {
	return formatted(strings.Join(slices.Concat([]string{a.setupFunction()}, a.local, a.foreign, a.guards), "\n\n"))
}

type generator struct {
	*rand.Rand
	app    App
	guards []guard
	// taken holds the method and path of each route, since Gin refuses a duplicate.
	taken map[string]bool
	// names counts the variables, functions and path segments that were named.
	names int
	// uses counts the middleware that was given to routers.
	uses int
}

func (g *generator) chance(percent int) bool { return g.IntN(100) < percent }

func (g *generator) newName(stem string) string {
	g.names++
	return fmt.Sprint(stem, g.names)
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }
