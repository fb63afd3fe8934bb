package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

// innerRepo is a repository inside a worktree: a submodule, or a dependency's clone.
type innerRepo struct {
	outer  *Repo
	gitDir string
}

func (in innerRepo) git(args ...string) *Cmd {
	// Its own work tree may be gone, which git would die of.
	return in.outer.Git(args...).at(in.gitDir).Env("GIT_WORK_TREE=" + in.gitDir)
}

// HasOwnWork reports that the repository in gitDir has something that no fetch
// would bring back: a stash, a commit that was made there and is on none of its
// remotes, or worktrees of its own.
//
// A commit can be on no remote-tracking branch and still have been fetched: it is
// pinned in a shallow clone, or has a tag that is on no branch.
func (r *Repo) HasOwnWork(ctx context.Context, gitDir string) (bool, error) {
	if worktrees, _ := os.ReadDir(filepath.Join(gitDir, "worktrees")); len(worktrees) > 0 {
		return true, nil
	}
	in := innerRepo{outer: r, gitDir: gitDir}
	offRemote, err := in.commitsBeyond(ctx, nil)
	if err != nil || len(offRemote) == 0 {
		return false, err
	}
	reflog, err := in.headReflog(ctx)
	if err != nil {
		return false, err
	}
	for _, entry := range reflog {
		//safety:false a commit made in a submodule holds, whatever keeps it
		if !entry.onlyMoved() && slices.Contains(offRemote, entry.ID) {
			return true, nil
		}
	}
	fetched := objectIDsIn(filepath.Join(gitDir, "shallow"))
	// Only a reflog that goes back to the clone shows that nothing was made here.
	if len(reflog) > 0 && reflog[len(reflog)-1].isFirst() {
		tags, err := in.packedTags(ctx)
		if err != nil {
			return false, err
		}
		fetched = slices.Concat(fetched, tags, objectIDsIn(filepath.Join(gitDir, "FETCH_HEAD")))
	}
	own, err := in.commitsBeyond(ctx, fetched)
	return len(own) > 0, err
}

// commitsBeyond lists the commits that its refs reach, and that neither its remotes nor others do.
func (in innerRepo) commitsBeyond(ctx context.Context, others []string) ([]string, error) {
	var excluded []string
	for _, id := range others {
		excluded = append(excluded, "^"+id)
	}
	out, err := in.git("rev-list", "--ignore-missing", "--stdin", "--exclude=refs/notes/*", "--exclude=refs/prefetch/*",
		"--all", "--not", "--remotes", "--").StdinLines(excluded).Line(ctx)
	return strings.Fields(out), err
}

func (in innerRepo) headReflog(ctx context.Context) ([]ReflogEntry, error) {
	out, err := in.git("log", "--walk-reflogs", "--ignore-missing", "--no-show-signature", "--encoding=UTF-8",
		"--date=unix", "-z", "--format=%H %gD %gs", "HEAD", "--").Output(ctx)
	if err != nil {
		return nil, err
	}
	logs := map[string][]ReflogEntry{}
	err = parseReflogs(out, logs)
	return logs["HEAD"], err
}

// onlyMoved reports that HEAD went to a commit that existed already.
func (e ReflogEntry) onlyMoved() bool {
	action, _, _ := strings.Cut(e.Message, ":")
	fastForward := strings.HasSuffix(e.Message, ": Fast-forward")
	return fastForward || slices.Contains([]string{"clone", "checkout", "reset"}, action)
}

// isFirst reports that the entry is that of a clone, or of the first checkout after a clone that made none.
func (e ReflogEntry) isFirst() bool {
	return strings.HasPrefix(e.Message, "clone:") || strings.HasPrefix(e.Message, "checkout:")
}

// packedTags lists the tags that are not files of their own. A clone packs the
// remote's tags, so a loose tag may have been made here.
func (in innerRepo) packedTags(ctx context.Context) ([]string, error) {
	out, err := in.git("for-each-ref", "--format=%(objectname) %(refname) %(symref)", "refs/tags/").Output(ctx)
	if err != nil {
		return nil, err
	}
	tags, err := parseRefs(string(out))
	var ids []string
	for _, tag := range tags {
		if info, _ := os.Lstat(filepath.Join(in.gitDir, tag.Name)); info == nil {
			ids = append(ids, tag.ID)
		}
	}
	return ids, err
}

// objectIDsIn returns the ID that starts each line of one of git's files.
func objectIDsIn(path string) []string {
	var ids []string
	for line := range strings.Lines(readLine(path)) {
		if fields := strings.Fields(line); len(fields) > 0 && IsID(fields[0]) {
			ids = append(ids, fields[0])
		}
	}
	return ids
}

// IsUntouchedClone reports that dir is a clone with a commit checked out, and
// with no change, untracked file or work of its own, in it or in its submodules.
// A mirror that has only what it fetched is untouched too.
func (r *Repo) IsUntouchedClone(ctx context.Context, dir string) (bool, error) {
	gitDir := filepath.Join(dir, ".git")
	if !files.Exists(gitDir) {
		return innerRepo{outer: r, gitDir: dir}.isUntouchedMirror(ctx)
	}
	if info, err := os.Lstat(gitDir); err != nil || info.Mode().Type() != fs.ModeDir {
		return false, files.IgnoreMissing(err)
	}
	head := innerRepo{outer: r, gitDir: gitDir}.git("rev-parse", "--quiet", "--verify", "HEAD")
	if err := head.Run(ctx); SaidNo(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	// Cargo marks each checkout that it has finished.
	isClutter := func(_, name string) bool { return IsFileManagers(name) || name == ".cargo-ok" }
	if clean, err := r.isCleanButForClutter(ctx, dir, isClutter); !clean {
		return false, err
	}
	for _, repo := range append(SubmoduleRepos(gitDir), gitDir) {
		if own, err := r.HasOwnWork(ctx, repo); own || err != nil {
			return false, err
		}
	}
	return true, nil
}

// isUntouchedMirror reports that a bare repository mirrors a remote, and that nothing has been pushed into it.
// A mirror has no remote-tracking branches and no reflog, so only the traces of its clone and its last fetch tell.
func (in innerRepo) isUntouchedMirror(ctx context.Context) (bool, error) {
	config := filepath.Join(in.gitDir, "config")
	err := in.outer.Git("config", "--file", config, "--get-regexp", `^remote\..*\.mirror$`, "^true$").Run(ctx)
	if SaidNo(err) {
		return false, nil
	} else if err != nil {
		return false, err
	}
	if worktrees, _ := os.ReadDir(filepath.Join(in.gitDir, "worktrees")); len(worktrees) > 0 {
		return false, nil
	}
	fetched := objectIDsIn(filepath.Join(in.gitDir, "FETCH_HEAD"))
	if in.hasPackedRefsOfClone() {
		fetched = append(fetched, objectIDsIn(filepath.Join(in.gitDir, "packed-refs"))...)
	}
	own, err := in.commitsBeyond(ctx, fetched)
	return err == nil && len(own) == 0, err
}

// hasPackedRefsOfClone reports that no refs have been packed since the clone.
// A clone writes HEAD after it has packed them.
func (in innerRepo) hasPackedRefsOfClone() bool {
	packed, packedErr := os.Stat(filepath.Join(in.gitDir, "packed-refs"))
	head, headErr := os.Stat(filepath.Join(in.gitDir, "HEAD"))
	// A copy has new times, but still has this file of git gc's.
	collected := files.Exists(filepath.Join(in.gitDir, "info", "refs"))
	return packedErr == nil && headErr == nil && !collected && !packed.ModTime().After(head.ModTime())
}
