package framework

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/whocan-dev/whocan/internal/source"
	"github.com/whocan-dev/whocan/internal/spelling"
)

const maxFileSize = 8 << 20

// A File is a definition with what was learnt in reading it.
type File struct {
	// Definition is never nil, but must not be used for a scan if there are Faults.
	*Definition
	// Plain is true of a file in one of the specification's plain shapes, which gives only hints.
	Plain bool
	// Replaces is true if the file takes the place of a built-in or earlier definition.
	Replaces bool
	// Faults make the file unusable. Ignored lists the parts of a plain file that have no effect.
	Faults, Ignored []Remark

	root  *node
	lines lineIndex
	// hinted holds the Hints as a set.
	hinted map[Hint]bool
}

// A Check finds faults that take more than this package knows, and reports them on the file.
// The file may have faults already, and then holds what could be read.
type Check func(*File)

// Read reads and validates one file. Whatever goes wrong is among its Faults.
func Read(path string, checks ...Check) *File {
	data, err := readRegular(path)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
			err = pathErr.Err
		}
		f := newFile(path)
		f.Faults = []Remark{{File: path, Message: "cannot read it: " + err.Error()}}
		return f
	}
	return Parse(path, data, checks...)
}

func readRegular(path string) ([]byte, error) {
	switch info, err := os.Stat(path); {
	case err != nil:
		return nil, err
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not a regular file")
	case info.Size() > maxFileSize:
		return nil, fmt.Errorf("it is larger than %d MB", maxFileSize>>20)
	}
	return os.ReadFile(path)
}

func newFile(path string) *File {
	return &File{Definition: &Definition{ID: idOf(path), Origin: path, Priority: UserPriority}}
}

// Parse is like Read, for a file whose bytes are at hand.
func Parse(path string, data []byte, checks ...Check) *File {
	f := newFile(path)
	text, err := source.Decode(data)
	if err != nil {
		f.Faults = []Remark{{File: path, Message: err.Error() + "; save it as UTF-8"}}
		return f
	}
	if f.parseJSON(text) && f.readShape(text) {
		for _, check := range checks {
			check(f)
		}
	}
	f.Faults, f.Ignored = sortRemarks(f.Faults), sortRemarks(f.Ignored)
	return f
}

// readShape fills in the Definition. It reports whether the file has a shape that this release knows.
func (f *File) readShape(text []byte) bool {
	version := f.root.member("schema_version")
	number, _ := version.value().(float64)
	switch {
	case f.root.kind() != "object":
		f.reject(f.root, "a definition is a JSON object, but this is %s", described(f.root.kind()))
	case version == nil && f.looksFull():
		f.reject(f.root, `"schema_version" is missing; add "schema_version": %d, or the file is read as a list of hints`, SchemaVersion)
	case version == nil:
		f.readPlain()
		return true
	case number > SchemaVersion:
		f.reject(version, "%v is newer than this release of whocan reads (%d); upgrade whocan", number, SchemaVersion)
	default:
		f.rejectRepeatedKeys(f.root)
		f.validate()
		// Decoding goes on past a value of the wrong type, which the schema has most often reported.
		if err := json.Unmarshal(text, f.Definition); err != nil && len(f.Faults) == 0 {
			f.rejectUndecoded(err)
		}
		return true
	}
	return false
}

// looksFull reports whether a file with no version uses what only a full definition
// has. Read as a plain one, it would load and do nothing.
func (f *File) looksFull() bool {
	architecture := f.root.member("architecture")
	authorization := architecture.member("security").member("authorization")
	return slices.ContainsFunc(f.root.children, func(n *node) bool { return spelling.Nearest(n.key, []string{"schema_version"}) != "" }) ||
		architecture.member("library").hasAny("modules", "functions", "methods", "constants", "unseen_bases", "lookups") ||
		architecture.member("routing").hasAny("annotated", "programmed", "registered", "hosted") ||
		authorization.hasAny("mechanisms", "vocabulary", "rule_types", "rule_files", "hypotheses") ||
		authorization.member("hooks").kind() == "object" && !isGroup(authorization.member("hooks")) ||
		authorization.member("annotations").member("0").hasAny("test")
}

// rejectUndecoded reports what the schema allows and Go does not, such as 1.0 for a whole number.
func (f *File) rejectUndecoded(err error) {
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && f.root.member(mismatch.Field) != nil {
		f.reject(f.root.member(mismatch.Field), "write this number without a fraction or an exponent")
		return
	}
	f.reject(f.root, "%v", err)
}

// Err returns the file's faults as one error, a line for each, or nil.
func (f *File) Err() error {
	faults := make([]error, len(f.Faults))
	for i, fault := range f.Faults {
		faults[i] = errors.New(fault.String())
	}
	return errors.Join(faults...)
}
