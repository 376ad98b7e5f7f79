package assess

import "github.com/whocan-dev/whocan/internal/matrix"

const maxUnprotectedListed = 20

// Evaluation is the specification's second phase. Each assessment is decided on
// the exact figure, and the figure is then rounded.
type Evaluation struct {
	Consistency     Consistency
	Centralization  Centralization
	Boundaries      Boundaries
	Maintainability Maintainability
}

func evaluate(endpoints []matrix.Endpoint, mechanisms []Mechanism, counts Counts) Evaluation {
	return Evaluation{
		consistency(endpoints, mechanisms, counts),
		centralization(mechanisms),
		boundaries(mechanisms),
		maintainability(mechanisms),
	}
}

// Consistency says whether authorization is applied everywhere, and in one way.
type Consistency struct {
	// MultiplePatterns counts the endpoints that more than one mechanism guards.
	MultiplePatterns int
	// Unprotected holds the keys of the first few unprotected endpoints.
	Unprotected []string
	Assessment  string
}

func consistency(endpoints []matrix.Endpoint, mechanisms []Mechanism, counts Counts) Consistency {
	var c Consistency
	uses := map[*matrix.Endpoint]int{}
	for _, m := range mechanisms {
		for _, b := range m.Behaviors {
			if uses[b.Endpoint]++; uses[b.Endpoint] == 2 {
				c.MultiplePatterns++
			}
		}
	}
	for i := 0; i < len(endpoints) && len(c.Unprotected) < maxUnprotectedListed; i++ {
		if !endpoints[i].Requirement.Level().Protected() {
			c.Unprotected = append(c.Unprotected, Key(&endpoints[i]))
		}
	}
	switch coverage := percent(counts.Protected, counts.Total); {
	case coverage >= 90 && c.MultiplePatterns == 0:
		c.Assessment = "consistent"
	case coverage >= 70:
		c.Assessment = "mostly_consistent"
	default:
		c.Assessment = "inconsistent"
	}
	return c
}

// Centralization says how many approaches to authorization compete.
type Centralization struct {
	// Types are the approaches, in the order of the mechanisms.
	Types       []matrix.GuardType
	PerType     map[matrix.GuardType]int
	Centralized bool
	Assessment  string
}

func centralization(mechanisms []Mechanism) Centralization {
	c := Centralization{PerType: map[matrix.GuardType]int{}}
	for _, m := range mechanisms {
		if c.PerType[m.Type]++; c.PerType[m.Type] == 1 {
			c.Types = append(c.Types, m.Type)
		}
	}
	switch {
	case len(c.Types) <= 2:
		c.Centralized, c.Assessment = true, "centralized"
	case len(c.Types) <= 4:
		c.Assessment = "somewhat_fragmented"
	default:
		c.Assessment = "highly_fragmented"
	}
	return c
}

// Boundaries says where decisions are made. Gateway counts mechanisms; the other
// places count the endpoints that each mechanism guards.
type Boundaries struct {
	Controller, Method, Gateway, Embedded int
	Score                                 float64
	Assessment                            string
}

func boundaries(mechanisms []Mechanism) Boundaries {
	var b Boundaries
	for _, m := range mechanisms {
		switch {
		case m.onHandler():
			for _, behavior := range m.Behaviors {
				if behavior.OnClass {
					b.Controller++
				} else {
					b.Method++
				}
			}
		case m.AtGateway():
			b.Gateway++
		case m.Type == matrix.TypeCustomMethod:
			b.Embedded += len(m.Behaviors)
		}
	}
	// The specification counts a guard on a class as method level. Telling the two
	// apart leaves its score as it is, since both are appropriate.
	appropriate := b.Controller + b.Method + b.Gateway
	score := ratio(appropriate, appropriate+b.Embedded)
	b.Score = round(score, 2)
	switch {
	case score >= 0.9:
		b.Assessment = "appropriate"
	case score >= 0.7:
		b.Assessment = "mostly_appropriate"
	default:
		b.Assessment = "scattered"
	}
	return b
}

// Maintainability says how much of the authorization is declared rather than coded.
type Maintainability struct {
	Declarative, Imperative int
	DeclarativeRatio        float64
	// AverageComplexity is the mean number of endpoints that a mechanism guards.
	AverageComplexity float64
	Assessment        string
}

func maintainability(mechanisms []Mechanism) Maintainability {
	var m Maintainability
	behaviors := 0
	for _, mechanism := range mechanisms {
		behaviors += len(mechanism.Behaviors)
		// A framework's filter is a URL rule, which is declared; the application's own is code.
		urlRule := mechanism.Type == matrix.TypeFilter && !mechanism.Custom()
		switch {
		case mechanism.onHandler() || urlRule:
			m.Declarative++
		case mechanism.Type == matrix.TypeCustomMethod || mechanism.Type == matrix.TypeInterceptor:
			m.Imperative++
		}
	}
	share := ratio(m.Declarative, len(mechanisms))
	m.DeclarativeRatio = round(share, 2)
	m.AverageComplexity = round(ratio(behaviors, len(mechanisms)), 1)
	switch {
	case share >= 0.7:
		m.Assessment = "maintainable"
	case share >= 0.4:
		m.Assessment = "moderate"
	default:
		m.Assessment = "complex"
	}
	return m
}
