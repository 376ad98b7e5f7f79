package program

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/whocan-dev/whocan/internal/matrix"
)

// This file keeps track of the code that could not be read, so that a guard in it is not taken for a library's or for none.

// ReportUnread tells of the files that a search could not look into, though nothing has asked for them by name.
func (f *Files) ReportUnread() {
	for _, file := range f.Under(".") {
		if !f.loaded[file] && f.Tree.Fault(file) != nil {
			f.Log.Add(matrix.Skipped, matrix.Location{File: file}, "The file was skipped: %v.", f.Tree.Fault(file))
		}
	}
}

// Unlisted lists the language's files, and the folders, that the walk had to leave out.
func (f *Files) Unlisted() (paths []string) {
	for _, problem := range f.Tree.Problems {
		if f.Language.Owns(problem.Path) || path.Ext(problem.Path) == "" {
			paths = append(paths, problem.Path)
		}
	}
	return paths
}

// MayDeclare returns a file or folder that was not read whole and that a qualified name leads to, or "". It is asked of names that were not found.
func (f *Files) MayDeclare(name string) string {
	if f.skipped == nil {
		f.skipped = slices.DeleteFunc(f.Under("."), func(file string) bool { return f.Tree.Fault(file) == nil })
		f.skipped = append(append([]string{}, f.skipped...), f.Unlisted()...)
	}
	if len(f.skipped)+len(f.unread)+len(f.broken) == 0 {
		return ""
	}
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return strings.ContainsRune(`./\:`, r) })
	for _, file := range slices.Concat(f.skipped, slices.Sorted(maps.Keys(f.unread)), slices.Sorted(maps.Keys(f.broken))) {
		if f.leadsTo(parts, file) {
			return file
		}
	}
	return ""
}

// leadsTo reports whether the parts of a name hold a file's own name after that of its folder, or its folder's alone where that is the module.
func (f *Files) leadsTo(parts []string, file string) bool {
	lower := strings.ToLower(file)
	stem, dir := strings.TrimSuffix(path.Base(lower), path.Ext(lower)), path.Dir(lower)
	if f.Language.Owns(file) && (f.Language.Protocol.Start != "" || f.Language.ModuleFiles != nil && f.ModuleUnder(path.Dir(file), "") == file) {
		stem, dir = path.Base(dir), path.Dir(dir)
	}
	at := slices.Index(parts, stem)
	return at == 0 || at > 0 && (dir == "." || parts[at-1] == path.Base(dir))
}
