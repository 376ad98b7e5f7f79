package access_test

import (
	"slices"
	"testing"

	"github.com/whocan-dev/whocan/internal/access"
)

func TestVerdicts(t *testing.T) {
	a, b, read := access.Role("A"), access.Role("B"), access.Permission("read")
	signedIn, unknown := access.Authenticated(), access.Unknown("why")
	tests := []struct {
		name    string
		r       access.Requirement
		text    string
		level   access.Level
		partial bool
	}{
		{"zero value", access.Requirement{}, "unknown", access.LevelUnknown, false},
		{"empty all", access.All(), "public", access.LevelPublic, false},
		{"empty any", access.Any(), "denied", access.LevelDenied, false},
		{"role implies sign-in", access.All(signedIn, a), "authenticated and role(A)", access.LevelRestricted, false},
		{"sign-in absorbs role", access.Any(signedIn, a), "authenticated", access.LevelAuthenticated, false},
		{"choice", access.Any(b, a), "authenticated and (role(A) or role(B))", access.LevelRestricted, false},
		{"nested", access.All(access.Any(a, b), read), "authenticated and permission(read) and (role(A) or role(B))", access.LevelRestricted, false},
		{"all keeps the known part", access.All(unknown, signedIn), "authenticated and unknown", access.LevelAuthenticated, true},
		{"all keeps a role", access.All(unknown, a), "authenticated and role(A) and unknown", access.LevelRestricted, true},
		{"parts that read alike", access.Any(access.All(signedIn, unknown), access.All(signedIn, access.Unknown("other"))), "authenticated and unknown", access.LevelAuthenticated, true},
		{"public adds nothing", access.All(access.Public(), unknown), "unknown", access.LevelUnknown, false},
		{"any with unknown", access.Any(a, unknown), "role(A) or unknown", access.LevelUnknown, false},
		{"public beats unknown", access.Any(access.Public(), unknown), "public", access.LevelPublic, false},
		{"deny beats unknown", access.All(access.Deny(), unknown), "denied", access.LevelDenied, false},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if tt.r.String() != tt.text || tt.r.Level() != tt.level || tt.r.Partial() != tt.partial {
				t.Errorf("got %q, %s, partial %t; want %q, %s, partial %t", tt.r, tt.r.Level(), tt.r.Partial(), tt.text, tt.level, tt.partial)
			}
		})
	}
}

func TestNamesAreSortedAndDistinct(t *testing.T) {
	r := access.Any(
		access.All(access.Role("B"), access.Permission("p"), access.Unknown("why")),
		access.All(access.Role("B"), access.Role("A")),
	)
	got := slices.Concat(r.Roles(), r.Permissions(), r.Reasons())
	if want := []string{"A", "B", "p", "why"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
