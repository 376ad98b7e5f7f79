// Command reports is a small service whose access rules are all in policy.yaml.
//
//	REPORTS_TOKENS=u_1=first-secret,u_3=second-secret go run .
//	curl -H "Authorization: Bearer first-secret" localhost:8080/reports/17
package main

import (
	"cmp"
	"log"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/whocan-dev/whocan/enforce"
	"github.com/whocan-dev/whocan/policy"
)

func main() {
	handler, err := newHandler(newStore(os.Getenv("REPORTS_TOKENS")), slog.New(slog.NewJSONHandler(os.Stdout, nil)))
	if err != nil {
		log.Fatal(err)
	}
	server := &http.Server{Addr: cmp.Or(os.Getenv("REPORTS_ADDRESS"), "localhost:8080"), Handler: handler, ReadHeaderTimeout: 10 * time.Second}
	log.Fatal(server.ListenAndServe())
}

func newHandler(s *store, logger *slog.Logger) (http.Handler, error) {
	mux := http.NewServeMux()
	mux.HandleFunc("GET /health", health)
	mux.HandleFunc("GET /me", me)
	mux.HandleFunc("GET /reports", s.listReports)
	mux.HandleFunc("GET /reports/{report_id}", s.getReport)
	mux.HandleFunc("DELETE /reports/{report_id}", s.deleteReport)

	p, err := policy.Load("policy.yaml")
	if err != nil {
		return nil, err
	}
	guard := enforce.New(p, enforce.Options{Identify: s.identify, Owner: s.owns, Logger: logger})
	return guard.Middleware(mux), nil
}
