package update

import (
	"context"
	"fmt"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/herdr"
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/agent"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Each check returns a reason to skip a session, or "".

func (u updater) unfit(ctx context.Context, e sweep.Entry, tree git.Worktree) string {
	switch operation := u.Repo.Operation(ctx, tree); {
	case e.Session.Err != nil:
		return e.Session.Err.Error()
	case tree.Main:
		return "it works in the main checkout"
	case operation != "":
		return "`git " + operation + "` is in progress"
	case tree.Branch == "":
		return "its HEAD is detached"
	case tree.Branch != e.Branch || tree.Head != e.Tip:
		return "it has just moved"
	case e.Has(sweep.CodeProtected):
		return "its branch " + e.Branch + " is protected"
	case hasLanded(e):
		return "it has landed in " + e.Base
	case e.Landed.Verdict == landed.Unknown:
		return "it cannot be judged: " + e.Landed.Reason
	}
	return ""
}

// busy looks for an agent at work. One that is running this command itself is not in the way.
func (u updater) busy(ctx context.Context, r *Result, _ target) (string, error) {
	processes, err := proc.Scan(func(dir string) bool { return files.Within(dir, r.Worktree) }, git.OwnCall)
	if err != nil {
		return "cannot check for an agent in its worktree: " + err.Error(), nil //nolint:nilerr // unsure means skip
	}
	holder := r.Session.Holder
	isAgent := func(p proc.Process) bool { return holder != nil && p.PID == holder.PID || agent.Runs(p.Name) }
	if slices.ContainsFunc(processes, func(p proc.Process) bool { return p.Own && isAgent(p) }) {
		return "", nil
	}
	switch u.agentStatus(ctx, r.Entry) {
	case herdr.Working:
		return "its agent is working", nil
	case herdr.Blocked:
		return "its agent waits for an answer, in the middle of a turn", nil
	case herdr.Idle, herdr.Done:
		return "", nil
	}
	if holder != nil && proc.Identity(*holder).State() != proc.Gone {
		return fmt.Sprintf("its holder, pid %d, may be working", holder.PID), nil
	}
	if i := slices.IndexFunc(processes, isAgent); i >= 0 {
		return fmt.Sprintf("%s (pid %d) may be working in it", processes[i].Name, processes[i].PID), nil
	}
	return "", nil
}

// agentStatus is asked just before each rebase, since a turn may begin during the fetch.
// If herdr cannot say, the processes decide.
func (u updater) agentStatus(ctx context.Context, e sweep.Entry) herdr.Status {
	f, err := fleet.New(ctx, u.Manager)
	if err != nil {
		return herdr.Unknown
	}
	seat := f.SessionOf(e)
	statuses, _ := fleet.Statuses(ctx, []*fleet.Session{seat})
	return herdr.Status(statuses[seat])
}

func (u updater) filesAtRisk(ctx context.Context, r *Result, t target) (string, error) {
	status, err := u.Repo.Status(ctx, r.Worktree)
	switch {
	case err != nil:
		return "", err
	case len(status.Changed) > 0:
		return "uncommitted changes: " + display.Few(status.Changed, 3), nil
	case len(status.Untracked) > 0:
		return "untracked: " + display.Few(status.Untracked, 3), nil
	case len(status.Ignored) == 0:
		return "", nil
	}
	// Git overwrites an ignored file without a word.
	ignored := map[string]bool{}
	for _, name := range status.Ignored {
		ignored[name] = true
	}
	added, err := u.Repo.TouchedPaths(ctx, r.Tip, t.onto, t.revisions(r.Tip))
	for _, name := range added {
		if lost := overwritten(r.Worktree, name, ignored); lost != "" {
			return "the rebase would overwrite the ignored " + lost, nil
		}
	}
	return "", err
}

// overwritten returns what is ignored and in the way of a tracked file. Ignored folders end in a slash.
func overwritten(worktree, name string, ignored map[string]bool) string {
	for at := name; at != "."; at = path.Dir(at) {
		if ignored[at] {
			return at
		}
		if ignored[at+"/"] && files.Exists(filepath.Join(worktree, name)) {
			return name
		}
	}
	for other := range ignored {
		if strings.HasPrefix(other, name+"/") {
			return other
		}
	}
	return ""
}

func (u updater) commitsAtRisk(ctx context.Context, r *Result, t target) (string, error) {
	if t.stack.Parent != "" {
		all, err := u.Repo.Count(ctx, t.revisions(r.Tip)...)
		if err != nil {
			return "", err
		}
		if own, err := u.Repo.Count(ctx, append(t.revisions(r.Tip), "^"+r.BaseTip)...); err != nil || own != all {
			return fmt.Sprintf("it has more of %s than %s has; update that first", r.Base, t.name), err
		}
	}
	changes, err := u.Repo.MergesWithChanges(ctx, t.revisions(r.Tip)...)
	if !changes {
		return "", err
	}
	r.Remedy = fmt.Sprintf("merge instead: `git shepherd exec %s -- git merge %s`", r.Name(), git.Short(t.onto))
	return "a rebase would lose what was changed in one of its merges", err
}
