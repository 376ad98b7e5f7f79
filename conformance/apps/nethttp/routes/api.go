package routes

import (
	"net/http"

	"example.com/wiki/auth"
	"example.com/wiki/handlers"
	"example.com/wiki/store"
)

const apiPrefix = "/api/v1"

type route struct {
	method, path string
	handler      http.HandlerFunc
	role         store.Role
}

func api(pages *handlers.Pages) http.Handler {
	table := []route{
		{method: http.MethodGet, path: "/pages", handler: pages.List},
		{method: http.MethodPost, path: "/pages", handler: pages.Create},
		{method: http.MethodPatch, path: "/pages/{slug}", handler: pages.Update, role: store.RoleEditor},
		{http.MethodDelete, "/pages/{slug}", pages.Delete, store.RoleAdmin},
	}
	mux := http.NewServeMux()
	for _, r := range table {
		var handler http.Handler = r.handler
		if r.role != "" {
			handler = auth.RequireRole(r.role)(handler)
		}
		mux.Handle(r.method+" "+r.path, handler)
	}
	// GuardInternal saw the whole path, which does not start with /internal/.
	mux.HandleFunc("GET /internal/queue", handlers.Text("queue"))

	reports := http.NewServeMux()
	addReports(reports)
	mux.Handle("/reports/", auth.RequireUser(http.StripPrefix("/reports", reports)))
	return mux
}

func addReports(mux *http.ServeMux) {
	for _, period := range []string{"daily", "weekly"} {
		mux.HandleFunc("GET /"+period, handlers.Text(period))
	}
	mux.Handle("POST /rebuild", auth.RequireRole(store.RoleEditor)(handlers.Text("rebuilt")))
}
