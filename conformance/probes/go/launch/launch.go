// Package launch runs Go applications whose call to listen was replaced by a call to an
// adapter. There is an adapter for each framework, in the folders beside this one.
package launch

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
)

// RouteHeader names, in each answer, the route that the framework chose.
const RouteHeader = "X-Probe-Route"

// Any is the method of a route that takes them all.
const Any = "ANY"

// A Route is an entry of the framework's route table. Its template has {name} and {*name}.
type Route struct{ Method, Template string }

// An App is what an application's main function has built.
type App struct {
	// Handler must set RouteHeader.
	Handler http.Handler
	// Routes is given the credentials of each user, in case it has to find the routes by trial.
	Routes func(users []http.Header) ([]Route, error)
}

// Listed suits a framework that has a table of its routes.
func Listed(routes []Route) func([]http.Header) ([]Route, error) {
	return func([]http.Header) ([]Route, error) { return routes, nil }
}

var built = make(chan App)

// Serve hands an application over to Run. Like the call that it replaces, it does not return.
func Serve(app App) error {
	built <- app
	select {}
}

// A request says which application to serve next.
type request struct {
	App        string
	Identities []identity
	// Credentials holds the headers that a user sends, with the variables that user.credentials knows.
	Credentials map[string]string
}

// Run serves one application after another, as its input asks, and returns when that closes.
func Run(mains map[string]func()) {
	// Loggers have kept os.Stdout since their packages started, so the file itself is changed.
	report := *os.Stdout
	*os.Stdout = *os.Stderr
	if err := os.Setenv("SECRET", rand.Text()); err != nil {
		log.Fatal(err)
	}
	input := json.NewDecoder(os.Stdin)
	for stop := func() {}; ; {
		var next request
		err := input.Decode(&next)
		stop()
		if errors.Is(err, io.EOF) {
			return
		}
		if err == nil {
			stop, err = start(&report, mains[next.App], next)
		}
		if err != nil {
			log.Fatal(err)
		}
	}
}

// recorded sends an answer once it is whole, with the route that was reached last. A guard
// may write its refusal, and with it the headers, and then still pass the request on.
func recorded(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		answer := httptest.NewRecorder()
		next.ServeHTTP(answer, r)
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = answer.Body.WriteTo(w) // A caller that has gone needs no answer.
	})
}

func start(report io.Writer, main func(), r request) (stop func(), err error) {
	if main == nil {
		return nil, fmt.Errorf("no application is called %q", r.App)
	}
	users, err := writeUsers(r.Identities)
	if err != nil {
		return nil, err
	}
	go main()
	app := <-built

	var credentials []http.Header
	for _, u := range users {
		header, err := u.credentials(app.Handler, r.Credentials)
		if err != nil {
			return nil, err
		}
		for name := range header {
			fmt.Fprintf(report, "header\t%s\t%s\t%s\n", u.Name, name, header.Get(name))
		}
		credentials = append(credentials, header)
	}
	routes, err := app.Routes(credentials)
	if err != nil {
		return nil, err
	}
	for _, route := range routes {
		switch route.Method {
		case Any, http.MethodGet, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete:
			fmt.Fprintf(report, "route\t%s\t%s\n", route.Method, route.Template)
		}
	}
	server := httptest.NewServer(recorded(users[0].fillingLogin(app.Handler)))
	fmt.Fprintf(report, "ready\t%d\n", server.Listener.Addr().(*net.TCPAddr).Port)
	return server.Close, nil
}
