package report

import (
	"cmp"
	"io"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/assess"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// ownershipNote is said of a handler that also checks who owns the object it serves.
const ownershipNote = "the handler also compares the caller with the object it serves; that test is not part of the verdict"

type wireEndpoint struct {
	Method        string   `json:"method"`
	Route         string   `json:"route"`
	Aliases       []string `json:"aliases"`
	Controller    string   `json:"controller"`
	Handler       string   `json:"handler"`
	Authorization string   `json:"authorization"`
	wireVerdict
	Mechanism      *string       `json:"mechanism"`
	Mechanisms     []string      `json:"mechanisms"`
	Explicit       bool          `json:"explicit"`
	Partial        bool          `json:"partial"`
	UnknownReasons []string      `json:"unknown_reasons"`
	OwnershipNote  *string       `json:"ownership_note"`
	Service        string        `json:"service"`
	Origin         string        `json:"origin"`
	Location       *wireLocation `json:"location"`
	Evidence       []wireStep    `json:"evidence"`
	Override       *wireMark     `json:"override"`
	// Hypothesis is present only if the verdict rests on one.
	Hypothesis *wireSupposition `json:"hypothesis,omitempty"`
	// CanCall is "yes" or "maybe", and is present only under --role.
	CanCall string `json:"can_call,omitempty"`
}

type wireVerdict struct {
	Access      string   `json:"access"`
	Roles       []string `json:"roles"`
	Permissions []string `json:"permissions"`
	Requirement string   `json:"requirement"`
}

type wireLocation struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

type wireStep struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Note string `json:"note"`
	// Source is present only in an explanation.
	Source string `json:"source,omitempty"`
}

type wireOverride struct {
	Endpoint string  `json:"endpoint"`
	Service  *string `json:"service"`
	wireVerdict
	Reason           string        `json:"reason"`
	Location         *wireLocation `json:"location"`
	Applied          bool          `json:"applied"`
	Stale            bool          `json:"stale"`
	StaleReason      *string       `json:"stale_reason"`
	Message          *string       `json:"message"`
	Evidence         *string       `json:"evidence"`
	RecordedEvidence *string       `json:"recorded_evidence"`
}

type wireMark struct {
	wireOverride
	Scanned wireVerdict `json:"scanned"`
}

func endpointToWire(e *matrix.Endpoint, marks map[*matrix.Endpoint]assess.Mark) wireEndpoint {
	out := wireEndpoint{
		Method: e.Method, Route: e.Route, Aliases: words(e.Aliases),
		Controller: assess.HandlerName(e), Handler: e.Handler,
		Authorization: assess.Authorization(e.Requirement.Level()),
		wireVerdict:   verdictToWire(e.Requirement),
		Mechanism:     orNull(assess.MainPattern(e)), Mechanisms: words(assess.Patterns(e)),
		Explicit: e.Explicit, Partial: e.Requirement.Partial(), UnknownReasons: words(e.Requirement.Reasons()),
		Service: e.Service, Origin: "application",
		Location: locationToWire(e.Location), Evidence: each(e.Evidence, stepToWire),
		Hypothesis: suppositionToWire(e.Supposition),
	}
	if e.Supplied {
		out.Origin = "framework"
	}
	if e.Ownership {
		out.OwnershipNote = orNull(ownershipNote)
	}
	if mark, ok := marks[e]; ok {
		out.Override = &wireMark{overrideToWire(*mark.Outcome), verdictToWire(mark.Scanned)}
		out.Override.Applied = mark.Applied
	}
	return out
}

func verdictToWire(r access.Requirement) wireVerdict {
	return wireVerdict{string(r.Level()), words(r.Roles()), words(r.Permissions()), r.String()}
}

func overrideToWire(o assess.Outcome) wireOverride {
	return wireOverride{
		Endpoint: o.Target.String(), Service: orNull(o.Service), wireVerdict: verdictToWire(o.Requirement),
		Reason: o.Reason, Location: locationToWire(o.Location), Applied: o.Applied,
		Stale: o.Stale != "", StaleReason: orNull(string(o.Stale)), Message: orNull(o.Message),
		Evidence: orNull(o.Fingerprint), RecordedEvidence: orNull(o.Evidence),
	}
}

func locationToWire(l matrix.Location) *wireLocation {
	if l.File == "" {
		return nil
	}
	return &wireLocation{l.File, l.Line}
}

func stepToWire(s matrix.Step) wireStep {
	return wireStep{File: s.Location.File, Line: s.Location.Line, Note: s.Note}
}

type wireExplanation struct {
	SchemaVersion int    `json:"schema_version"`
	Method        string `json:"method"`
	Path          string `json:"path"`
	// FinalSlashDiffers is true if the path matched only with its final slash added or removed.
	FinalSlashDiffers bool             `json:"final_slash_differs"`
	Endpoints         []wireEndpoint   `json:"endpoints"`
	LessSpecific      []wireNeighbour  `json:"less_specific"`
	Suggestions       []wireNeighbour  `json:"suggestions"`
	Diagnostics       []wireDiagnostic `json:"diagnostics"`
}

type wireNeighbour struct {
	wireRoute
	Service string `json:"service"`
	Access  string `json:"access"`
}

func explainJSON(w io.Writer, x *Explanation, _ Display) error {
	neighbour := func(e *matrix.Endpoint) wireNeighbour {
		return wireNeighbour{wireRoute{e.Method, e.Route}, e.Service, string(e.Requirement.Level())}
	}
	return writeJSON(w, wireExplanation{
		SchemaVersion:     schemaVersion,
		Method:            cmp.Or(x.Found.Target.Method, matrix.AnyMethod),
		Path:              x.Found.Target.Path,
		FinalSlashDiffers: x.Found.OtherSlash,
		Endpoints: each(x.Found.Matches, func(e *matrix.Endpoint) wireEndpoint {
			out := endpointToWire(e, x.Marks)
			for i, step := range e.Evidence {
				out.Evidence[i].Source = x.Source(step.Location)
			}
			return out
		}),
		LessSpecific: each(x.Found.Others, neighbour),
		Suggestions:  each(x.Found.Suggestions, neighbour),
		Diagnostics:  each(x.Diagnostics, diagnosticToWire),
	})
}
