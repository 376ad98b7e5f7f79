// Package routers shows the middleware in enforce with the standard mux, chi, Gin and Echo.
// It is a module of its own, so that whocan does not depend on them.
package routers
