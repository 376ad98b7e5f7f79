// Package schemas holds the JSON Schemas that let editors complete and check whocan's files.
// They describe the usual spellings; whocan itself reads more, and checks more.
package schemas

import _ "embed" // For the schemas below.

// Policy is the schema of a policy file.
//
//go:embed policy.schema.json
var Policy string

// Identities is the schema of an identities file.
//
//go:embed identities.schema.json
var Identities string
