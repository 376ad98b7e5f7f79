package ginapp

import (
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"
)

// The types that a variable which holds a router may have.
const (
	engineType = "*gin.Engine"
	groupType  = "*gin.RouterGroup"
	routerType = "gin.IRouter"
	// routesType, which Use returns, cannot make groups.
	routesType = "gin.IRoutes"
)

const (
	// maxUses keeps every chain under Gin's limit of 62 handlers.
	maxUses = 50
	// maxCalls is how deep functions may hand a router on.
	maxCalls = 2
)

// A router is an expression that routes can be added to.
type router struct {
	expression, kind string
	// prefix is cleaned. It serves only to avoid routes that clash.
	prefix string
}

// A scope is the body of a function that is being written.
type scope struct {
	lines   []string
	routers []router
	// foreign is true in package api, which cannot call package main.
	foreign bool
	calls   int
}

func (s *scope) add(format string, args ...any) {
	s.lines = append(s.lines, fmt.Sprintf(format, args...))
}

func (g *generator) addSetup() {
	s := &scope{routers: []router{{expression: "router", kind: engineType, prefix: "/"}}}
	s.add("router := gin.%s()", pick(g, "New", "Default"))
	if g.chance(55) {
		s.add("router.Use(%s)", loader)
	}
	g.fill(s, 9+g.IntN(7))
	g.app.setup = s.lines
}

// fill writes statements, and then a route for each router, which shows what it has come to hold.
func (g *generator) fill(s *scope, statements int) {
	for range statements {
		// Recent routers are preferred, which makes the nesting deep.
		on := s.routers[max(g.IntN(len(s.routers)), g.IntN(len(s.routers)))]
		switch roll := g.IntN(100); {
		case roll < 18:
			s.add("%s.Use(%s)", on.expression, g.routerMiddleware())
		case roll < 42 || on.kind == routesType:
			g.addRoutes(s, on)
		case roll < 76:
			g.declare(s, g.group(on))
		case roll < 86 || s.calls == maxCalls:
			g.addRoutes(s, g.group(on))
		default:
			g.addCall(s, on)
		}
	}
	for _, i := range g.Perm(len(s.routers)) {
		g.addRoutes(s, s.routers[i])
	}
}

func (g *generator) routerMiddleware() string {
	if g.uses >= maxUses {
		return ""
	}
	middleware := g.middleware()
	g.uses += len(middleware)
	return strings.Join(middleware, ", ")
}

func (g *generator) declare(s *scope, value router) {
	name := g.newName("g")
	s.add("%s := %s", name, value.expression)
	value.expression = name
	s.routers = append(s.routers, value)
}

// group gives an expression that makes a group. Prefixes are few, so that groups often share one.
func (g *generator) group(parent router) router {
	prefix := pick(g, "", "/", "/api", "api", "/api/", "/admin", "admin/", "/v1", "/v1/admin", "/"+variableAfter(parent.prefix))
	made := router{kind: groupType, prefix: path.Join(parent.prefix, prefix)}
	arguments := strconv.Quote(prefix)
	if g.chance(40) {
		arguments += ", " + g.routerMiddleware()
	}
	made.expression = fmt.Sprintf("%s.Group(%s)", parent.expression, arguments)
	switch {
	case g.chance(10):
		return g.group(made)
	case g.chance(18):
		made.expression, made.kind = fmt.Sprintf("%s.Use(%s)", made.expression, g.routerMiddleware()), routesType
	}
	return made
}

// variableAfter names a variable by its place, since Gin allows only one name in each.
func variableAfter(prefix string) string {
	return fmt.Sprint(":id", strings.Count(strings.TrimSuffix(prefix, "/"), "/")+1)
}

// addRoutes writes one statement, which may chain a second route, perhaps after a call of Use.
func (g *generator) addRoutes(s *scope, on router) {
	line := on.expression + g.route(on)
	if g.chance(12) {
		if g.chance(50) {
			line += ".Use(" + g.routerMiddleware() + ")"
		}
		line += g.route(on)
	}
	s.add("%s", line)
}

func (g *generator) route(on router) string {
	method, name := pick(g, "GET", "GET", "POST", "PUT", "PATCH", "DELETE"), g.newName("r")
	relative := pick(g, "/"+name, "/"+name, "/"+name, name, "/"+name+"/", "/"+name+"/*rest", "/admin/"+name,
		"", "/", "/"+variableAfter(on.prefix))
	if g.taken[method+path.Join(on.prefix, relative)] {
		relative = "/" + name
	}
	g.taken[method+path.Join(on.prefix, relative)] = true

	arguments := []string{strconv.Quote(relative)}
	if g.chance(20) {
		arguments = append(arguments, g.middleware()...)
	}
	if g.chance(10) {
		method, arguments = "Handle", slices.Insert(arguments, 0, strconv.Quote(method))
	}
	return fmt.Sprintf(".%s(%s, handle)", method, strings.Join(arguments, ", "))
}

// addCall hands a router to a new function, which may give one of its own back.
func (g *generator) addCall(s *scope, argument router) {
	if made := g.group(argument); g.chance(50) && made.kind != routesType {
		argument = made
	}
	parameter := router{expression: "parent", kind: pick(g, argument.kind, argument.kind, routerType), prefix: argument.prefix}
	if argument.kind == engineType && g.chance(30) {
		argument.expression, parameter.kind = "&"+argument.expression+".RouterGroup", groupType
	}
	callee := &scope{routers: []router{parameter}, foreign: s.foreign || g.chance(50), calls: s.calls + 1}
	g.fill(callee, 1+g.IntN(4))

	name, functions := g.newName("add"), &g.app.local
	if callee.foreign {
		name, functions = "Add"+strings.TrimPrefix(name, "add"), &g.app.foreign
	}
	call := fmt.Sprintf("%s(%s)", name, argument.expression)
	if callee.foreign && !s.foreign {
		call = "api." + call
	}
	var result router
	if g.chance(30) {
		result = pick(g, callee.routers...)
		callee.add("return %s", result.expression)
		g.declare(s, router{expression: call, kind: result.kind, prefix: result.prefix})
	} else {
		s.add("%s", call)
	}
	*functions = append(*functions, fmt.Sprintf("func %s(parent %s) %s {\n%s\n}", name, parameter.kind, result.kind, strings.Join(callee.lines, "\n")))
}
