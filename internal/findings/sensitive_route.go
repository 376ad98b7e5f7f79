package findings

var sensitiveRoute = Rule{
	ID:    "sensitive-route",
	Title: "Sensitive routes without a role",
	Description: "A route is named for administration, or for something such as backups, secrets or settings, " +
		"and needs no sign-in, or no role although the application has roles.",
	Help: "Require an administrator's role or a permission, or record why every caller may have it.",
	Run:  findSensitiveRoutes,
}

func findSensitiveRoutes(pass *Pass) {
	for _, s := range pass.services {
		model := s.administratorModel()
		for _, r := range s.rows {
			if r.sensitive == "" || !r.certain || r.content() || r.tier == someUsers || implicitMethod(r.Method) {
				continue
			}
			// Where nothing has a role, every account may be an administrator's.
			if r.tier == anyUser && s.count[someUsers] == 0 {
				continue
			}
			strength := slight
			switch {
			case r.Supplied && !r.critical:
				continue // A library's pages for administrators check their callers in ways of their own.
			case r.administrative && !r.Supplied, r.critical && r.tier == anyone:
				strength = telling
			case r.critical, !r.changes && (r.tier == anyone || !nameOf(r.Route).addressed):
				strength = fair
			case r.tier == anyone:
				continue // It is an anonymous write, and its name only makes that worse.
			}
			if strength *= r.doubt(nil); strength < slight {
				continue
			}
			pass.suspect(r, strength, hit{cause: []string{r.controller, r.Requirement.Brief(), r.sensitive}, describe: func(hits []hit) account {
				like := s.nearestModel(r)
				if model != nil && (like == nil || like.tier < someUsers) {
					like = model
				}
				if r.sensitive == "admin" {
					return compared(hits, like, ", although it is in an area for administrators")
				}
				return compared(hits, like, ", although %q in the route suggests that it is sensitive", r.sensitive)
			}})
		}
	}
}

// administratorModel is a row that needs a role, and if possible a sensitive one. It is nil if none does.
func (s *service) administratorModel() (model *row) {
	for _, r := range s.own {
		if r.tier == someUsers && (model == nil || model.sensitive == "" && r.sensitive != "") {
			model = r
		}
	}
	return model
}
