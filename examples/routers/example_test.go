package routers_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"net/http/httptest"

	"github.com/gin-gonic/gin"
	"github.com/go-chi/chi/v5"
	"github.com/labstack/echo/v4"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

func Example_standardMux() {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /reports/{id}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, describe(r.Context(), r.PathValue("id")))
	})
	mux.HandleFunc("GET /forgotten", func(http.ResponseWriter, *http.Request) {})
	try(newGuard().Middleware(mux))
	// Output:
	// /reports/17 200 report 17 for u_1
	// /reports/18 403 {"error":"forbidden"}
	// /forgotten 403 {"error":"forbidden"}
	// /forgotten/ 403 {"error":"forbidden"}
}

func Example_chi() {
	router := chi.NewRouter()
	router.Use(newGuard().Middleware)
	router.Get("/reports/{id}", func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprint(w, describe(r.Context(), chi.URLParam(r, "id")))
	})
	router.Get("/forgotten", func(http.ResponseWriter, *http.Request) {})
	try(router)
	// Output:
	// /reports/17 200 report 17 for u_1
	// /reports/18 403 {"error":"forbidden"}
	// /forgotten 403 {"error":"forbidden"}
	// /forgotten/ 403 {"error":"forbidden"}
}

// The guard goes around the engine, whose redirect for a final slash comes before its own
// middleware and would show which routes exist.
func Example_gin() {
	gin.SetMode(gin.ReleaseMode)
	engine := gin.New()
	engine.GET("/reports/:id", func(c *gin.Context) {
		c.String(http.StatusOK, describe(c.Request.Context(), c.Param("id")))
	})
	engine.GET("/forgotten", func(*gin.Context) {})
	try(newGuard().Middleware(engine))
	// Output:
	// /reports/17 200 report 17 for u_1
	// /reports/18 403 {"error":"forbidden"}
	// /forgotten 403 {"error":"forbidden"}
	// /forgotten/ 403 {"error":"forbidden"}
}

// The guard goes around Echo too, which routes the request that it was given and not one that its middleware hands on.
func Example_echo() {
	e := echo.New()
	e.GET("/reports/:id", func(c echo.Context) error {
		return c.String(http.StatusOK, describe(c.Request().Context(), c.Param("id")))
	})
	e.GET("/forgotten", func(echo.Context) error { return nil })
	try(newGuard().Middleware(e))
	// Output:
	// /reports/17 200 report 17 for u_1
	// /reports/18 403 {"error":"forbidden"}
	// /forgotten 403 {"error":"forbidden"}
	// /forgotten/ 403 {"error":"forbidden"}
}

func newGuard() *enforce.Guard {
	p, err := policy.Load("policy.yaml")
	if err != nil {
		log.Fatal(err)
	}
	return enforce.New(p, enforce.Options{Identify: identify, Owner: owns, Logger: slog.New(slog.DiscardHandler)})
}

var (
	sessions = map[string]policy.Subject{"s3cret": {ID: "u_1", Roles: []string{"employee"}}}
	owners   = map[string]string{"17": "u_1", "18": "u_2"}
)

func identify(r *http.Request) (policy.Subject, error) {
	if cookies := r.CookiesNamed("session"); len(cookies) == 1 {
		return sessions[cookies[0].Value], nil
	}
	return policy.Subject{}, nil
}

func owns(_ context.Context, caller policy.Subject, resource policy.Resource) (bool, error) {
	return owners[resource.Params()["id"]] == caller.ID, nil
}

func describe(ctx context.Context, id string) string {
	return fmt.Sprintf("report %s for %s\n", id, enforce.Caller(ctx).ID)
}

// try also shows that a handler gets the very value whose owner was asked for, however it was spelt.
func try(handler http.Handler) {
	for _, target := range []string{"/reports/%317", "/reports/18", "/forgotten", "/forgotten/"} {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodGet, target, nil)
		r.Header.Set("Cookie", "session=s3cret")
		handler.ServeHTTP(w, r)
		fmt.Print(r.URL.Path, " ", w.Code, " ", w.Body)
	}
}
