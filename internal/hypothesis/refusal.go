package hypothesis

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/framework"
	"github.com/whocan-dev/whocan/internal/ir"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
	"github.com/whocan-dev/whocan/internal/matrix"
	"github.com/whocan-dev/whocan/internal/program"
	"github.com/whocan-dev/whocan/internal/scan"
)

// notSignedIn matches how code says that it does not know the caller. A 403 or a 404 is not
// enough, since those also answer an unknown tenant, country or version.
var notSignedIn = lazyregexp.New(`\b(401|unauthori[sz]ed|unauthenticated|not authenticated|authentication (failed|error|exception|required)|log ?in|sign ?in)\b`)

// corroborate says why the application's own code does not bear a hypothesis out for an endpoint, or returns "".
// A value may be looked up without standing for anyone, so the test that turns callers away must say that it does.
func (b *Bench) corroborate(h framework.Hypothesis, before, after *matrix.Endpoint) string {
	if h.Effect.OfLibrary() {
		return ""
	}
	for _, step := range after.Evidence {
		if step.Location.Line > 0 && !slices.Contains(before.Evidence, step) && b.asksToSignIn(step.Location) {
			return ""
		}
	}
	return "the code that tests it answers neither 401 nor with a sign-in page, so nothing shows that it stands for a user"
}

func (b *Bench) asksToSignIn(at matrix.Location) bool {
	for _, language := range scan.Languages() {
		if language.Owns(at.File) {
			return refusalAt(program.NewFiles(b.tree, language, nil).Peek(at.File).Body, int32(at.Line))
		}
	}
	return false
}

// refusalAt looks at the branches of the test on a line and, if it has no other branch and leaves, at what follows it.
func refusalAt(nodes []*ir.Node, line int32) bool {
	for i, n := range nodes {
		if n.Op == ir.If && (n.Line == line || n.A.Line == line) {
			if saysNotSignedIn(n.B) || saysNotSignedIn(n.C) {
				return true
			}
			if n.C == nil && slices.ContainsFunc(nodes[i+1:min(i+3, len(nodes))], saysNotSignedIn) && nodes[i+1].Op != ir.If && !refuses(n.B) {
				return true
			}
		}
		if refusalAt(n.Children(), line) {
			return true
		}
	}
	return false
}

var refusal = lazyregexp.New(`\b([45]\d\d|forbidden|denied|not found|bad request)\b`)

func refuses(n *ir.Node) bool {
	return n.Holds(func(n *ir.Node) bool { return n.Op == ir.Throw || refusal().MatchString(words(n.Text)) })
}

// saysNotSignedIn leaves out the branches of further tests, and strings that stand alone, which are comments.
func saysNotSignedIn(n *ir.Node) bool {
	if n == nil || n.Op == ir.If || n.Op == ir.Str {
		return false
	}
	return notSignedIn().MatchString(words(n.Text)) || slices.ContainsFunc(n.Children(), func(child *ir.Node) bool {
		return saysNotSignedIn(child) || child.Op == ir.Str && n.Op != ir.Block && signInAddress().MatchString(child.Text)
	})
}

// signInAddress matches the path or the name of a sign-in page, and no sentence.
var signInAddress = lazyregexp.New(`(?i)^[\w/:.-]*(log|sign)[_-]?in[\w/?=&.-]*$`)
