package audit

import (
	"cmp"
	"slices"

	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file judges what is logged of denials.

// A demand is something that the records of each denial must hold between them.
type demand struct {
	what string
	// test says whether a field is that, with Unknown if it may be.
	test func(f matrix.Field, route string) Status
}

func judgeResource(in *Input) finding { return judgeDemand(in, demand{"resource", namesResource}) }

func judgeReason(in *Input) finding { return judgeDemand(in, demand{"reason code", givesReason}) }

// best finds the field that comes nearest to the demand, and its record.
func (d demand) best(records []matrix.Record, route string) (status Status, at matrix.Location, note string) {
	status, at, note = Fail, records[0].Location, "this record has no "+d.what
	for _, record := range records {
		for _, field := range record.Fields {
			switch d.test(field, route) {
			case Pass:
				return Pass, record.Location, "this record has the " + d.what + ", as " + label(field)
			case Unknown:
				status, at, note = Unknown, record.Location, "it is not known whether "+label(field)+" holds the "+d.what
			}
		}
	}
	return status, at, note
}

func judgeDemand(in *Input, d demand) finding {
	var t tally
	signedIn, logged := refusesSignedIn(in), false
	t.eachRefusing(in, func(e *matrix.Endpoint) {
		for _, denial := range e.Enforcement.Denials {
			switch {
			case signedIn && !denial.SignedIn:
			case len(denial.Records) > 0:
				status, at, note := d.best(denial.Records, e.Route)
				t.addEndpoint(e, status, at, note)
				logged = true
			case denial.Unfollowed:
				t.addEndpoint(e, Unknown, denial.Location, "this denial goes to error handlers, which were not followed")
			default:
				t.addEndpoint(e, Fail, denial.Location, "this denial is not logged")
			}
		}
	})
	source := t.orUnguarded(in, Fail)
	if in.Log == nil {
		return source
	}
	var seen tally
	in.Log.each(func(line string, record matrix.Record) {
		status, _, note := d.best([]matrix.Record{record}, "")
		seen.addLine(line, status, record.Location, note)
	})
	if !logged && len(seen.subjects) > 0 {
		source = found(Unknown, source.evidence[0].Location, "the source is not seen to log denials, so something in front of it may")
	}
	return source.with(in.Log.orEmpty(&seen))
}

// refusesSignedIn reports whether any signed-in caller is turned away. Asking others to sign in is then authentication, and needs no record.
func refusesSignedIn(in *Input) bool {
	return slices.ContainsFunc(in.Result.Endpoints, func(e matrix.Endpoint) bool {
		return !e.Supplied && slices.ContainsFunc(e.Enforcement.Denials, func(d matrix.Denial) bool { return d.SignedIn })
	})
}

func judgePersonal(in *Input) finding {
	t := tally{strict: true}
	for i := range in.Result.Endpoints {
		e := &in.Result.Endpoints[i]
		for _, denial := range e.Enforcement.Denials {
			for _, record := range denial.Records {
				status, note := personalIn(record, isPersonal)
				t.addEndpoint(e, status, record.Location, note)
			}
		}
	}
	source := t.finding()
	if len(t.subjects) == 0 {
		source = found(Unknown, firstGuard(in), "no denial is seen to be logged, so there is no record to judge")
	}
	if in.Log == nil {
		return source
	}
	seen := tally{strict: true}
	in.Log.each(func(line string, record matrix.Record) {
		status, note := personalIn(record, holdsPersonal)
		seen.addLine(line, status, record.Location, note)
	})
	return source.with(in.Log.orEmpty(&seen))
}

// personalIn finds the worst field of a record. Test says what a field holds, which is never its value.
func personalIn(record matrix.Record, test func(matrix.Field) (Status, string)) (status Status, note string) {
	status, note = Pass, "this record holds no personal data"
	for _, field := range record.Fields {
		switch verdict, what := test(field); verdict {
		case Fail:
			return Fail, "this record holds " + what
		case Unknown:
			status, note = Unknown, "this record holds "+what+", which may include personal data"
		}
	}
	return status, note
}

// firstGuard is where some caller is turned away or, failing that, where an endpoint is.
func firstGuard(in *Input) matrix.Location {
	for _, e := range in.Result.Endpoints {
		if len(e.Enforcement.Denials) > 0 && !e.Supplied {
			return cmp.Or(e.Enforcement.Denials[0].Location, e.Location)
		}
	}
	return in.Result.Endpoints[0].Location
}
