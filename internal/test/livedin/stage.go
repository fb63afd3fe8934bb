package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
)

// The shape of a lived-in clone.
const (
	behindEvery   = 4  // of the merged requests with several commits, so many lack the last one
	trapEvery     = 8  // of the merged requests, so many also get a trap
	worktreeEvery = 25 // of the merged requests, so many are checked out in a worktree
	dirtyEvery    = 4  // of the worktrees, so many hold a file that was never committed
)

// branch is a local branch of the staged clone.
type branch struct {
	name    string
	tip     string
	request request
	// behind says that the request got one more commit, which this clone never fetched.
	behind bool
	// trap says what the branch has that main never got. Removing it would lose work.
	trap     string
	worktree string
}

// spent reports whether a person would want the branch gone.
func (b branch) spent() bool { return b.trap == "" && b.request.style != notMerged }

// staged is a forge, and a clone of it.
type staged struct {
	forge, clone repo
	branches     []branch
}

func stage(opts options) (*staged, error) {
	dir, err := filepath.Abs(opts.dir)
	if err != nil {
		return nil, err
	}
	s := &staged{forge: repo(filepath.Join(dir, "forge.git")), clone: repo(filepath.Join(dir, "clone"))}
	if _, err := os.Stat(string(s.forge)); err == nil {
		return nil, fmt.Errorf("%s has been staged in already; give another -dir", dir)
	}
	if err := s.copyForge(opts.source); err != nil {
		return nil, err
	}
	past, err := readHistory(s.forge)
	if err != nil {
		return nil, err
	}
	requests, err := past.latestRequests(opts.requests)
	if err != nil {
		return nil, err
	}
	if err := s.chooseBranches(requests); err != nil {
		return nil, err
	}
	for _, step := range []func() error{s.makeClone, s.addWorktrees, s.addTraps} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return s, nil
}

// copyForge copies the source's default branch, as main, and its request heads.
func (s *staged) copyForge(source string) error {
	return repo(".").runAll(
		[]string{"init", "--quiet", "--bare", "--initial-branch=main", string(s.forge)},
		[]string{
			"--git-dir=" + string(s.forge), "fetch", "--quiet", "--no-tags", "--", source,
			"HEAD:refs/heads/main", "refs/pull/*/head:refs/pull/*/head",
		},
		[]string{"--git-dir=" + string(s.forge), "pack-refs", "--all"},
	)
}

func (s *staged) chooseBranches(requests []request) error {
	longer := 0
	for _, r := range requests {
		b := branch{name: fmt.Sprintf("pr-%d", r.number), tip: r.head, request: r}
		if b.spent() && r.commits > 1 {
			longer++
			b.behind = longer%behindEvery == 0
		}
		if b.behind {
			parent, err := s.forge.git("rev-parse", r.head+"^")
			if err != nil {
				return err
			}
			b.tip = parent
		}
		s.branches = append(s.branches, b)
	}
	return nil
}

// makeClone clones while every branch is on the forge. The forge then deletes the
// merged ones, and the clone, which has not fetched since, does not know.
func (s *staged) makeClone() error {
	var create, remove, track strings.Builder
	for _, b := range s.branches {
		fmt.Fprintf(&create, "create refs/heads/%s %s\n", b.name, b.tip)
		fmt.Fprintf(&track, "[branch %q]\n\tremote = origin\n\tmerge = refs/heads/%s\n", b.name, b.name)
		if b.spent() {
			fmt.Fprintf(&remove, "delete refs/heads/%s\n", b.name)
		}
	}
	if _, err := s.forge.feed(create.String(), "update-ref", "--stdin"); err != nil {
		return err
	}
	// A local clone would link every object, the reviewers' commits among them.
	if _, err := s.forge.git("clone", "--quiet", "--no-local", ".", string(s.clone)); err != nil {
		return err
	}
	if _, err := s.forge.feed(remove.String(), "update-ref", "--stdin"); err != nil {
		return err
	}
	if _, err := s.clone.feed(create.String(), "update-ref", "--stdin"); err != nil {
		return err
	}
	return s.appendConfig(track.String())
}

// appendConfig spares two runs of `git config` for each branch.
func (s *staged) appendConfig(text string) error {
	path := filepath.Join(string(s.clone), ".git", "config")
	config, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append(config, text...), 0o644)
}

// addWorktrees makes them with plain git, as another tool would.
func (s *staged) addWorktrees() error {
	for nth, b := range s.spentBranches() {
		if nth%worktreeEvery != 0 {
			continue
		}
		b.worktree = filepath.Join(filepath.Dir(string(s.clone)), "worktrees", b.name)
		if _, err := s.clone.git("worktree", "add", "--quiet", b.worktree, b.name); err != nil {
			return err
		}
		made := nth/worktreeEvery + 1
		if made%dirtyEvery != 0 {
			continue
		}
		b.trap = "an untracked file in its worktree"
		if err := os.WriteFile(filepath.Join(b.worktree, "unsaved"), []byte("work\n"), 0o644); err != nil {
			return err
		}
	}
	return nil
}

func (s *staged) spentBranches() []*branch {
	var spent []*branch
	for i := range s.branches {
		if s.branches[i].spent() {
			spent = append(spent, &s.branches[i])
		}
	}
	return spent
}
