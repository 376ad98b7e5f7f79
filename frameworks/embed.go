// Package frameworks holds the built-in definitions and their schema.
package frameworks

import "embed"

// Files holds each definition as ID.json.
//
//go:embed *.json
var Files embed.FS

// Schema is the JSON Schema of a definition.
//
//go:embed schema/definition.schema.json
var Schema []byte

// Folders names the folders of vendored, built and test code, which are left out before any definition is chosen.
//
//go:embed layout/folders.json
var Folders []byte
