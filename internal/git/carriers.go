package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Carriers is where this clone keeps commits that a remote had on top of a local branch:
// the heads of pull requests, and branches as they were before a prune. If such a commit
// has landed, it carried the local branch in.
const Carriers = "refs/shepherd/carriers/"

const (
	requestCarriers = Carriers + "request-"
	prunedCarriers  = Carriers + "pruned-"
)

// RequestCarrier returns the ref that keeps the head of a pull request.
func RequestCarrier(number int) string { return requestCarriers + strconv.Itoa(number) }

// CarriedRequest returns the number of the request whose head a carrier keeps, or 0.
func (ref Ref) CarriedRequest() int {
	number, _ := strconv.Atoi(strings.TrimPrefix(ref.Name, requestCarriers))
	return number
}

// CarrierIDs lists the commits that may have carried a local branch into a base: the kept carriers,
// and the remotes' copies of the branches. Refs must hold the branches, the remote-tracking
// branches and the carriers.
func CarrierIDs(config *Config, refs Refs) []string {
	var ids []string
	for _, ref := range refs.Under(Carriers) {
		ids = append(ids, ref.ID)
	}
	for _, local := range refs.Under(Heads) {
		for _, remoteCopy := range RemoteCopies(config, refs, ShortName(local.Name)) {
			if remoteCopy.ID != local.ID {
				ids = append(ids, remoteCopy.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// RemoteCopies returns a branch's upstream, and the remote-tracking branches that have its name.
func RemoteCopies(config *Config, refs Refs, branch string) []Ref {
	upstreamRemote, upstream := config.Upstream(branch)
	var copies []Ref
	for _, remote := range config.Remotes() {
		names := []string{branch}
		if remote == upstreamRemote && upstream != branch {
			names = append(names, upstream)
		}
		for _, name := range names {
			if ref := refs.Get(Remotes + remote + "/" + name); ref.ID != "" {
				copies = append(copies, ref)
			}
		}
	}
	return copies
}

// TrackedRequest returns the number of the pull request that a branch follows, as
// `gh pr checkout` sets it up, or 0.
func (c *Config) TrackedRequest(branch string) int {
	return requestNumber(c.followed[branch].ref)
}

// keepPruned makes a carrier of each remote-tracking branch that a fetch has just pruned,
// if it was at a local tip, or was the remote's copy of a tip that it has in its history.
func (rm *Remote) keepPruned(ctx context.Context, before Refs) error {
	repo := rm.repo
	refs, err := repo.Refs(ctx, Heads, Remotes, Carriers)
	if err != nil {
		return err
	}
	var pruned []string
	for _, ref := range before {
		if ref.Target == "" && refs.Get(ref.Name).ID == "" {
			pruned = append(pruned, ref.ID)
		}
	}
	if len(pruned) == 0 {
		return nil
	}
	var landedIn []string
	if base, err := repo.DefaultBranch(ctx, rm.config, refs); err == nil {
		landedIn = []string{base.ID}
	}
	history, err := repo.Beyond(ctx, pruned, landedIn)
	if err != nil {
		return err
	}
	detached, err := repo.detachedHeads(ctx)
	if err != nil {
		return err
	}
	tips := rm.tipsByCopy(before, refs)
	slices.Sort(pruned)
	var updates []RefUpdate
	for _, id := range slices.Compact(pruned) {
		// A detached HEAD has no name to tell its own copy by.
		isOwn := func(commit string) bool { return detached[commit] || slices.Contains(tips[id], commit) }
		if slices.ContainsFunc(Reached(history, id), isOwn) && refs.Get(prunedCarriers+id).ID == "" {
			updates = append(updates, RefUpdate{Name: prunedCarriers + id, New: id})
		}
	}
	return repo.UpdateRefs(ctx, "keep a pruned branch", updates...)
}

// tipsByCopy returns, for a commit that a remote had, the local tips of which it may have been the copy.
// A branch that was level with its upstream needs no carrier: its config says that it was pushed.
func (rm *Remote) tipsByCopy(before, refs Refs) map[string][]string {
	tips := map[string][]string{}
	for _, local := range refs.Under(Heads) {
		branch := ShortName(local.Name)
		remote, upstream := rm.config.Upstream(branch)
		if before.Get(Remotes+remote+"/"+upstream).ID == local.ID {
			continue
		}
		// The tip itself may have been pushed under any name.
		for _, remoteCopy := range append(RemoteCopies(rm.config, before, branch), local) {
			tips[remoteCopy.ID] = append(tips[remoteCopy.ID], local.ID)
		}
	}
	return tips
}

func (r *Repo) detachedHeads(ctx context.Context) (map[string]bool, error) {
	heads := map[string]bool{}
	worktrees, err := r.Worktrees(ctx)
	for _, tree := range worktrees {
		if tree.Branch == "" {
			heads[tree.Head] = true
		}
	}
	return heads, err
}

// Descendants returns those of the commits that reach one of the tips, in a result of Beyond.
func Descendants(history map[string][]string, commits, tips []string) []string {
	children := map[string][]string{}
	for commit, parents := range history {
		for _, parent := range parents {
			children[parent] = append(children[parent], commit)
		}
	}
	reaches := map[string]bool{}
	pending := slices.Clone(tips)
	for len(pending) > 0 {
		commit := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if _, known := history[commit]; known && !reaches[commit] {
			reaches[commit] = true
			pending = append(pending, children[commit]...)
		}
	}
	return slices.DeleteFunc(slices.Clone(commits), func(commit string) bool { return !reaches[commit] })
}
