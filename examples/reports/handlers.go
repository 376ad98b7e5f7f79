package main

import (
	"encoding/json"
	"net/http"

	"github.com/whocan-dev/whocan/enforce"
)

func health(w http.ResponseWriter, _ *http.Request) { reply(w, map[string]string{"status": "ok"}) }

func me(w http.ResponseWriter, r *http.Request) {
	caller := enforce.Caller(r.Context())
	reply(w, map[string]any{"id": caller.ID, "roles": caller.Roles})
}

func (s *store) listReports(w http.ResponseWriter, _ *http.Request) { reply(w, s.all()) }

func (s *store) getReport(w http.ResponseWriter, r *http.Request) {
	found, ok := s.find(r.PathValue("report_id"))
	if !ok {
		// Only an auditor, who may list every report, gets this far without owning one.
		http.NotFound(w, r)
		return
	}
	reply(w, found)
}

func (s *store) deleteReport(w http.ResponseWriter, r *http.Request) {
	s.remove(r.PathValue("report_id"))
	w.WriteHeader(http.StatusNoContent)
}

func reply(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	_ = json.NewEncoder(w).Encode(value) // A caller who has left needs no answer.
}
