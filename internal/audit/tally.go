package audit

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/matrix"
)

// maxEvidence bounds the steps that one source gives an item.
const maxEvidence = 100

// worstFirst orders statuses.
var worstFirst = []Status{Fail, Partial, Unknown, Pass}

func worse(a, b Status) int { return slices.Index(worstFirst, a) - slices.Index(worstFirst, b) }

// A finding is what one source says of an item.
type finding struct {
	status   Status
	evidence []matrix.Step
}

func found(status Status, at matrix.Location, note string) finding {
	return finding{status, []matrix.Step{{Location: at, Note: note}}}
}

// with adds what was seen of the running service. That settles what the source left unknown, and otherwise the worse counts.
func (f finding) with(seen finding) finding {
	switch {
	case seen.status == Unknown:
	case f.status == Unknown, worse(seen.status, f.status) < 0:
		return finding{seen.status, slices.Concat(seen.evidence, f.evidence)}
	}
	return finding{f.status, slices.Concat(f.evidence, seen.evidence)}
}

// A tally sums up an item over subjects, such as endpoints. Each subject counts by the worst that is said of it.
type tally struct {
	// strict makes one failure fail the item.
	strict   bool
	subjects map[subject]Status
	remarks  []*remark
	index    map[matrix.Step]*remark
}

// A subject is what a tally counts. Services may share a route, and a remark's place tells them apart.
type subject struct{ service, name string }

// A remark is a step of evidence, with the subjects that it is about.
type remark struct {
	matrix.Step
	status   Status
	subjects []subject
}

func (t *tally) add(about subject, status Status, at matrix.Location, note string) {
	if t.subjects == nil {
		t.subjects, t.index = map[subject]Status{}, map[matrix.Step]*remark{}
	}
	t.subjects[about] = slices.MinFunc([]Status{cmp.Or(t.subjects[about], Pass), status}, worse)
	step := matrix.Step{Location: at, Note: note}
	r := t.index[step]
	if r == nil {
		r = &remark{Step: step, status: status}
		t.index[step], t.remarks = r, append(t.remarks, r)
	}
	if len(r.subjects) == 0 || r.subjects[len(r.subjects)-1] != about {
		r.subjects = append(r.subjects, about)
	}
}

// addEndpoint is add for an endpoint, whose own place stands in if there is no other.
func (t *tally) addEndpoint(e *matrix.Endpoint, status Status, at matrix.Location, note string) {
	t.add(subject{e.Service, e.Method + " " + e.Route}, status, cmp.Or(at, e.Location), note)
}

// finding passes if all subjects do, and is partial if at least half of them do, wholly or partly.
func (t *tally) finding() finding {
	count := map[Status]int{}
	for _, status := range t.subjects {
		count[status]++
	}
	f := finding{status: Unknown}
	switch holding := count[Pass] + count[Partial]; {
	case len(t.subjects) == 0:
	case count[Pass] == len(t.subjects):
		f.status = Pass
	case 2*holding >= len(t.subjects) && (!t.strict || count[Fail] == 0):
		f.status = Partial
	case count[Fail] > 0:
		f.status = Fail
	}
	slices.SortStableFunc(t.remarks, func(a, b *remark) int { return cmp.Or(worse(a.status, b.status), len(b.subjects)-len(a.subjects)) })
	if holding := slices.IndexFunc(t.remarks, func(r *remark) bool { return r.status == Pass }); holding > 0 {
		t.remarks = t.remarks[:holding+1] // One example of what holds is enough beside what does not.
	}
	for _, r := range t.remarks[:min(len(t.remarks), maxEvidence)] {
		about := r.subjects[0].name
		if len(r.subjects) > 1 {
			about += fmt.Sprintf(" and %d more", len(r.subjects)-1)
		}
		f.evidence = append(f.evidence, matrix.Step{Location: r.Location, Note: r.Note + " (" + about + ")"})
	}
	if rest := len(t.remarks) - maxEvidence; rest > 0 {
		note := fmt.Sprintf("and %d more places; of %d in all, it holds for %d and fails for %d", rest, len(t.subjects), count[Pass], count[Fail])
		f.evidence = append(f.evidence, matrix.Step{Note: note})
	}
	return f
}

// eachRefusing calls visit for the application's own endpoints that turn someone away, and notes those of which that is not known.
func (t *tally) eachRefusing(in *Input, visit func(e *matrix.Endpoint)) {
	for i := range in.Result.Endpoints {
		switch e := &in.Result.Endpoints[i]; {
		case e.Supplied:
		case e.Enforcement.Unfollowed != "":
			t.addEndpoint(e, Unknown, e.Location, e.Enforcement.Unfollowed)
		case e.Requirement.Level() == access.LevelUnknown:
			t.addEndpoint(e, Unknown, e.Location, "it is not known who can call this endpoint")
		case len(e.Enforcement.Denials) > 0:
			visit(e)
		}
	}
}

// orUnguarded is the tally's finding or, if no endpoint turns anyone away, the given status.
func (t *tally) orUnguarded(in *Input, status Status) finding {
	if len(t.subjects) == 0 {
		return found(status, in.Result.Endpoints[0].Location, "no endpoint is seen to turn a caller away")
	}
	return t.finding()
}
