// Package revision reads a folder as git recorded it, without touching the working tree, the index or the network.
package revision

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"strings"

	"github.com/whocan-dev/whocan/internal/spelling"
)

// A Repository is one folder of a git working tree, through its history.
type Repository struct {
	dir   string
	blobs *blobs
	roots []*os.Root
}

// Open finds the repository that holds dir. The caller must close it.
func Open(ctx context.Context, dir string) (*Repository, error) {
	r := &Repository{dir: dir}
	_, err := r.git(ctx, "rev-parse", "--git-dir")
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("git is not on the PATH; install it, or compare two reports that scan --format json saved")
	case err != nil && strings.Contains(err.Error(), "not a git repository"):
		return nil, fmt.Errorf("%s is not in a git repository; name the application's folder with -C DIR, or compare two reports that scan --format json saved", dir)
	case err != nil:
		return nil, err
	}
	r.blobs, err = startBlobs(r.command(ctx, "cat-file", "--batch"))
	return r, err
}

// Close ends the reading of every Snapshot.
func (r *Repository) Close() {
	r.blobs.close()
	for _, root := range r.roots {
		_ = root.Close() // It was only read.
	}
}

func (r *Repository) command(ctx context.Context, args ...string) *exec.Cmd {
	// A repository's own settings may name a program to watch its files, and a partial clone fetches what it lacks.
	cmd := exec.CommandContext(ctx, "git", append([]string{"-c", "core.fsmonitor=false", "-c", "protocol.allow=never", "-C", r.dir}, args...)...)
	cmd.Env = append(os.Environ(), "GIT_NO_LAZY_FETCH=1", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	// A hook of a linked working tree is given the repository, and git would then take dir for the top of its tree.
	if os.Getenv("GIT_WORK_TREE") == "" {
		cmd.Env = without(cmd.Env, "GIT_DIR")
	}
	return cmd
}

func without(env []string, name string) (kept []string) {
	for _, entry := range env {
		if !strings.HasPrefix(entry, name+"=") {
			kept = append(kept, entry)
		}
	}
	return kept
}

// git returns what a command prints, less its last line end. Its error holds git's own complaint.
func (r *Repository) git(ctx context.Context, args ...string) (string, error) {
	out, err := r.command(ctx, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("git %s: %s", args[0], bytes.TrimPrefix(bytes.TrimSpace(exit.Stderr), []byte("fatal: ")))
	}
	return strings.TrimSuffix(string(out), "\n"), err
}

// Resolve returns the commit that a revision names. Its error says what to do.
func (r *Repository) Resolve(ctx context.Context, name string) (string, error) {
	if commit, ok := r.commit(ctx, name); ok {
		return commit, nil
	}
	if _, ok := r.commit(ctx, "origin/"+name); ok {
		return "", fmt.Errorf("there is no revision %q here, but there is origin/%s; use that", name, name)
	}
	if r.shallow(ctx) {
		return "", fmt.Errorf("there is no revision %q in this shallow clone; %s", name, deepen)
	}
	listed, _ := r.git(ctx, "for-each-ref", "--format=%(refname:short)") // The hint is a courtesy.
	if nearest := spelling.Nearest(name, append(strings.Fields(listed), "HEAD")); nearest != "" && nearest != name {
		return "", fmt.Errorf("there is no revision or saved report %q; did you mean %q?", name, nearest)
	}
	if _, ok := r.commit(ctx, "HEAD"); !ok {
		return "", fmt.Errorf("there is no revision %q, since nothing is committed yet; use whocan scan until something is", name)
	}
	return "", fmt.Errorf("there is no revision or saved report %q; check the name, or get it with git fetch", name)
}

const deepen = "get the history with git fetch --unshallow origin '+refs/heads/*:refs/remotes/origin/*', or set fetch-depth: 0 in GitHub Actions, or GIT_DEPTH: 0 in GitLab CI"

func (r *Repository) commit(ctx context.Context, name string) (string, bool) {
	commit, err := r.git(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", name+"^{commit}")
	return commit, err == nil && !strings.HasPrefix(commit, "^")
}

func (r *Repository) shallow(ctx context.Context) bool {
	answer, _ := r.git(ctx, "rev-parse", "--is-shallow-repository")
	return answer == "true"
}

// Fork returns the commit at which two revisions parted.
func (r *Repository) Fork(ctx context.Context, base, head string) (string, error) {
	args := []string{"merge-base"}
	for _, name := range []string{base, head} {
		commit, err := r.Resolve(ctx, name)
		if err != nil {
			return "", err
		}
		args = append(args, commit)
	}
	commit, err := r.git(ctx, args...)
	switch {
	case err == nil:
		return commit, nil
	case r.shallow(ctx):
		return "", fmt.Errorf("this shallow clone does not reach the commit where %s and %s parted; %s", base, head, deepen)
	}
	return "", fmt.Errorf("%s and %s have no commit in common; compare them directly with whocan diff %[1]s %[2]s", base, head)
}

// At lists the folder as it is in a commit. If it is not there, the Snapshot is empty.
func (r *Repository) At(ctx context.Context, commit string) (*Snapshot, error) {
	listing, err := r.git(ctx, "ls-tree", "-r", "-z", commit)
	if err != nil {
		return nil, err
	}
	// Asked for a blob that a partial clone lacks, git would end instead of saying so.
	if promised, _ := r.git(ctx, "config", "--get-regexp", `^(remote\..*\.promisor|extensions\.partialclone)$`); promised != "" {
		objects, err := r.git(ctx, "rev-list", "--objects", "--no-walk", "--missing=print", "--quiet", commit)
		if err != nil {
			return nil, err
		}
		r.blobs.lack(strings.Fields(strings.ReplaceAll(objects, "?", "")))
	}
	return r.recorded(listing, 2), nil
}

// Staged lists the folder as the next commit would hold it.
func (r *Repository) Staged(ctx context.Context) (*Snapshot, error) {
	if unmerged, _ := r.git(ctx, "ls-files", "--unmerged"); unmerged != "" {
		return nil, errors.New("a merge has conflicts; resolve and stage them first")
	}
	listing, err := r.git(ctx, "ls-files", "--stage", "-z")
	return r.recorded(listing, 1), err
}

// recorded reads records that give a mode, an object at some column, and a path after a tab.
func (r *Repository) recorded(listing string, column int) *Snapshot {
	s := newSnapshot()
	for record := range strings.SplitSeq(listing, "\x00") {
		facts, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(facts)
		if len(fields) <= column {
			continue
		}
		e := &entry{object: fields[column], load: func() ([]byte, int64, error) { return r.blobs.read(fields[column]) }}
		switch fields[0] {
		case "160000":
			s.Submodules = append(s.Submodules, name)
			continue
		case "120000":
			e.mode = fs.ModeSymlink
		}
		s.add(name, e)
	}
	return s
}

// Working lists the folder as it is on disk. It leaves out what git ignores, which no commit could be compared with.
func (r *Repository) Working(ctx context.Context) (*Snapshot, error) {
	if inside, _ := r.git(ctx, "rev-parse", "--is-inside-work-tree"); inside != "true" {
		return nil, fmt.Errorf("%s has no working tree; name a second revision", r.dir)
	}
	listing, err := r.git(ctx, "ls-files", "--cached", "--others", "--exclude-standard", "-z")
	if err != nil {
		return nil, err
	}
	root, err := os.OpenRoot(r.dir)
	if err != nil {
		return nil, err
	}
	r.roots = append(r.roots, root)
	s := newSnapshot()
	for name := range strings.SplitSeq(listing, "\x00") {
		// A file that was deleted is listed still, and a submodule is listed as its folder.
		if info, err := root.Lstat(name); err == nil && (info.Mode().IsRegular() || info.Mode().Type() == fs.ModeSymlink) {
			s.add(name, &entry{mode: info.Mode().Type(), load: func() ([]byte, int64, error) { return readFromDisk(root, name, info) }})
		}
	}
	return s, nil
}

func readFromDisk(root *os.Root, name string, info fs.FileInfo) (data []byte, size int64, err error) {
	switch {
	case !info.Mode().IsRegular():
		var target string
		target, err = root.Readlink(name)
		data = []byte(target)
	case info.Size() <= maxKept:
		data, err = root.ReadFile(name)
	}
	return data, info.Size(), err
}
