package diff

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// newestSchema is the last version of the scan report that can be read.
const newestSchema = 1

// A Saved is a scan that was read back from its JSON report, as far as a comparison needs it.
type Saved struct {
	assess.Corrected
	// Overrides are those that the scan was given.
	Overrides []assess.Override
}

type savedReport struct {
	SchemaVersion int `json:"schema_version"`
	Application   struct {
		Name     string
		Services []struct{ Name string }
	}
	Filter   *struct{ Shown, Total int }
	Evidence struct {
		Matrix *struct{ Endpoints []savedEndpoint } `json:"access_control_matrix"`
	}
	Overrides   []savedOverride
	Diagnostics []matrix.Diagnostic
}

type savedVerdict struct {
	Access, Requirement string
	Roles, Permissions  []string
}

type savedEndpoint struct {
	savedVerdict
	Service, Method, Route, Handler string
	Aliases                         []string
	Explicit                        bool
	Reasons                         []string `json:"unknown_reasons"`
	Location                        matrix.Location
	Evidence                        []struct {
		matrix.Location
		Note string
	}
	Override *savedOverride
}

type savedOverride struct {
	savedVerdict
	Endpoint, Service, Reason string
	Recorded                  string `json:"recorded_evidence"`
	Location                  matrix.Location
	Applied                   bool
	Scanned                   savedVerdict
}

// ParseReport reads what scan --format json wrote. Its error reads on from the file's name.
func ParseReport(text string) (*Saved, error) {
	const remedy = "save one with whocan scan --format json"
	var r savedReport
	err := json.Unmarshal([]byte(text), &r)
	switch {
	case r.SchemaVersion > newestSchema:
		return nil, fmt.Errorf("has schema_version %d, which needs a later whocan", r.SchemaVersion)
	case err != nil:
		return nil, fmt.Errorf("is not a whole JSON report (%w); %s", err, remedy)
	case r.Evidence.Matrix == nil:
		return nil, errors.New("is not the report of a scan; " + remedy)
	case r.Filter != nil && r.Filter.Shown < r.Filter.Total:
		return nil, fmt.Errorf("lists only %d of %d endpoints; save it again without --role and --access", r.Filter.Shown, r.Filter.Total)
	}
	result := &matrix.Result{Name: r.Application.Name, Diagnostics: r.Diagnostics, Endpoints: make([]matrix.Endpoint, len(r.Evidence.Matrix.Endpoints))}
	s := &Saved{Corrected: assess.Corrected{Result: result, Marks: map[*matrix.Endpoint]assess.Mark{}}}
	for _, service := range r.Application.Services {
		result.Services = append(result.Services, matrix.Service{Name: service.Name})
	}
	for i, saved := range r.Evidence.Matrix.Endpoints {
		if err := s.restore(&result.Endpoints[i], saved); err != nil {
			return nil, fmt.Errorf("has a fault at %s %s: %w", saved.Method, saved.Route, err)
		}
	}
	for _, saved := range r.Overrides {
		o, err := saved.override()
		if err != nil {
			return nil, fmt.Errorf("has a fault in the override of %s: %w", saved.Endpoint, err)
		}
		s.Overrides = append(s.Overrides, o)
	}
	return s, nil
}

func (s *Saved) restore(e *matrix.Endpoint, saved savedEndpoint) (err error) {
	*e = matrix.Endpoint{
		Service: saved.Service, Method: saved.Method, Route: saved.Route, Aliases: saved.Aliases,
		Handler: saved.Handler, Action: saved.Handler, Explicit: saved.Explicit, Location: saved.Location,
	}
	if e.Method == "" || e.Route == "" {
		return errors.New("an endpoint needs a method and a route")
	}
	for _, step := range saved.Evidence {
		e.Evidence = append(e.Evidence, matrix.Step{Location: step.Location, Note: step.Note})
	}
	if e.Requirement, err = saved.requirement(saved.Reasons); err != nil || saved.Override == nil || !saved.Override.Applied {
		return err
	}
	o, err := saved.Override.override()
	scanned, fault := saved.Override.Scanned.requirement(nil)
	s.Marks[e] = assess.Mark{Outcome: &assess.Outcome{Override: o}, Scanned: scanned, Applied: true}
	return cmp.Or(err, fault)
}

func (v savedVerdict) requirement(reasons []string) (access.Requirement, error) {
	r, err := access.Parse(v.Requirement, slices.Concat(v.Roles, v.Permissions), strings.Join(reasons, "; "))
	if err == nil && string(r.Level()) != v.Access {
		err = fmt.Errorf("the access %q and the requirement %q disagree", v.Access, v.Requirement)
	}
	return r, err
}

func (saved savedOverride) override() (assess.Override, error) {
	target, err := assess.ParseTarget(saved.Endpoint)
	r, fault := saved.requirement([]string{saved.Reason})
	o := assess.Override{Target: target, Service: saved.Service, Requirement: r, Reason: saved.Reason, Evidence: saved.Recorded, Location: saved.Location}
	return o, cmp.Or(err, fault)
}

// Under gives back the scanned verdict of each endpoint whose override is not one of those trusted.
func (s *Saved) Under(trusted []assess.Override) assess.Corrected {
	for e, mark := range s.Marks {
		o := mark.Outcome.Override
		if !slices.ContainsFunc(trusted, func(t assess.Override) bool {
			return idOf(t) == idOf(o) && classify(t.Requirement, o.Requirement) == ""
		}) {
			e.Requirement = mark.Scanned
			e.Evidence = slices.DeleteFunc(e.Evidence, func(step matrix.Step) bool { return step.Location == o.Location })
			delete(s.Marks, e)
		}
	}
	return s.Corrected
}
