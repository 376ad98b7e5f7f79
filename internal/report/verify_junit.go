package report

import (
	"cmp"
	"encoding/xml"
	"io"

	"github.com/whocan-dev/whocan/internal/verify"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suites []*junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Name     string `xml:"name,attr"`
	Tests    int    `xml:"tests,attr"`
	Failures int    `xml:"failures,attr"`
	Errors   int    `xml:"errors,attr"`
	Skipped  int    `xml:"skipped,attr"`
}

type junitSuite struct {
	junitCounts
	Cases []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"`
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Type    string `xml:"type,attr,omitempty"`
	Text    string `xml:",chardata"`
}

func (c *junitCounts) count(test junitCase) {
	c.Tests++
	switch {
	case test.Failure != nil:
		c.Failures++
	case test.Error != nil:
		c.Errors++
	case test.Skipped != nil:
		c.Skipped++
	}
}

// verifyJUnit has a suite for each identity. A case that proves nothing is skipped and not
// passed, and an inconclusive run has an error even if no case does.
func verifyJUnit(w io.Writer, v *Verification, _ Display) error {
	all := junitSuites{junitCounts: junitCounts{Name: "whocan verify"}}
	suites := map[string]*junitSuite{}
	add := func(suite string, test junitCase) {
		test.Class = Clean(suite)
		if suites[suite] == nil {
			suites[suite] = &junitSuite{junitCounts: junitCounts{Name: test.Class}}
			all.Suites = append(all.Suites, suites[suite])
		}
		suites[suite].Cases = append(suites[suite].Cases, test)
		suites[suite].count(test)
		all.count(test)
	}
	for _, c := range v.Cases {
		name := endpointName(c.Endpoint)
		if c.Ownership != "" {
			name += " (" + string(c.Ownership) + ": " + c.Path + ")"
		}
		test := junitCase{Name: Clean(name)}
		message := func() *junitMessage {
			return &junitMessage{Clean("expected " + expectation(c) + ", but " + happened(c)), string(c.Verdict), Clean(c.Curl)}
		}
		switch {
		case c.Failed():
			test.Failure = message()
		case c.Verdict == verify.Error:
			test.Error = message()
		case !c.Proves() || c.Unproven:
			test.Skipped = &junitMessage{Message: Clean(cmp.Or(c.Note, "not found"))}
		}
		add(c.Identity, test)
	}
	for _, c := range v.Callers {
		if c.Problem != "" {
			add(c.Name, junitCase{Name: "is signed in", Error: &junitMessage{Message: Clean(c.Problem)}})
		}
	}
	if outcome, reason := v.Outcome(); outcome == verify.Inconclusive && all.Errors == 0 {
		add("whocan verify", junitCase{Name: "is conclusive", Error: &junitMessage{Message: Clean(reason)}})
	}
	if _, err := io.WriteString(w, xml.Header); err != nil {
		return err
	}
	encoder := xml.NewEncoder(w)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n")
	return err
}
