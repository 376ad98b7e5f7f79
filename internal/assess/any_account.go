package assess

import (
	"slices"

	"github.com/whocan-dev/whocan/internal/access"
	"github.com/whocan-dev/whocan/internal/lazyregexp"
)

var everyAccount = lazyregexp.New(`(?i)^(?:role_)?(?:user|member|authenticated|registered)s?$`)

// AdmitsAnyAccount reports whether r may admit a signed-in caller who holds only what, by its name, every account does.
func AdmitsAnyAccount(r access.Requirement) bool {
	special := func(name string) bool { return !everyAccount().MatchString(name) }
	plain := access.Caller{SignedIn: true, Roles: slices.DeleteFunc(r.Roles(), special), Permissions: slices.DeleteFunc(r.Permissions(), special)}
	return r.Admits(plain) != access.No
}
