package frameworks

import (
	_ "embed"
	"encoding/json"
	"strings"
	"sync"
)

//go:embed layout/words.json
var wordsFile []byte

// A WordList holds the names that frameworks give to things, for code that reads a finished scan and so has no definitions.
// Its lists are in lower case. No word of it changes a verdict.
type WordList struct {
	// Unlisted names the paths that libraries answer without a route that a scan could list.
	Unlisted []string
	// Static, Administrative and Critical mark routes for every visitor, for administrators and for operators alone.
	Static, Administrative, Critical []string
	// Capabilities are the parameters of a path that are the caller's credential.
	Capabilities []string
	// SoleActions name the handler of a controller that has only one.
	SoleActions []string
	// Identifiers are the members of a request that say which resource it asks for.
	Identifiers []string
	// AdminGrants are the roles that make an administrator.
	AdminGrants []string
	// RolePrefix may stand before the name of a role, and is no part of it.
	RolePrefix string
}

// FoldRole is equal for two names of a role that differ only in letter case and RolePrefix.
func FoldRole(name string) string {
	return strings.TrimPrefix(strings.ToUpper(name), Words().RolePrefix)
}

// Words returns the built-in list, which callers must not change.
func Words() *WordList { return words() }

var words = sync.OnceValue(func() *WordList {
	list := &WordList{}
	if err := json.Unmarshal(wordsFile, list); err != nil {
		panic(err) // The file is built in, and every test of the findings reads it.
	}
	return list
})
