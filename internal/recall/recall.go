// Package recall ties a repository's sessions and branches to the Claude Code
// conversations that worked on them, also after they were reaped.
package recall

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Subject is what a name stands for, and its conversations.
type Subject struct {
	Session string `json:"session,omitempty"`
	Branch  string `json:"branch,omitempty"`
	Dir     string `json:"cwd,omitempty"`
	// Run and Reaped are set while the trash has it.
	Run    string    `json:"run,omitempty"`
	Reaped time.Time `json:"reaped,omitzero"`

	// Conversations is newest first.
	Conversations []transcript.Conversation `json:"-"`
	// localDir holds a session's private files, in the ledger or in the trash.
	localDir string
	skipped  transcript.Skipped
}

// IsConversation reports whether the name was that of a conversation itself.
func (s Subject) IsConversation() bool {
	return s.Session == "" && s.Branch == "" && s.Dir == "" && len(s.Conversations) == 1
}

// String names the subject for a person.
func (s Subject) String() string {
	switch {
	case s.Session != "" && s.Branch != "":
		return fmt.Sprintf("session %s (%s)", s.Session, s.Branch)
	case s.Session != "":
		return "session " + s.Session
	case s.Branch != "":
		return "branch " + s.Branch
	case s.IsConversation():
		return "conversation " + s.Conversations[0].ID
	}
	return s.Dir
}

// Digest is a subject's newest conversations.
type Digest struct {
	Schema  string  `json:"schema"`
	Subject Subject `json:"subject"`
	transcript.Digest
}

// Digest summarises the newest of the subject's conversations.
func (s Subject) Digest(ctx context.Context, opts transcript.DigestOptions) (Digest, error) {
	// A session's agent is often started by a program, and is wanted all the same.
	opts.IncludeHeadless = opts.IncludeHeadless || s.Session != "" || s.Dir == ""
	digest, err := transcript.DigestOf(ctx, s.Conversations, s.skipped, opts)
	digest.Dir = s.Dir
	return Digest{"git-shepherd.recall.v1", s, digest}, err
}

// InRepo finds a session, by its ID, name or branch, or else a branch. Neither has
// to exist any more: transcripts record their folder and their branch.
func InRepo(ctx context.Context, m *session.Manager, name string) (Subject, error) {
	subject, err := identify(ctx, m, strings.TrimPrefix(name, git.Heads))
	if err != nil {
		return subject, err
	}
	root, err := m.WorktreesDir(ctx)
	if err != nil {
		return subject, err
	}
	dirs, err := checkouts(ctx, m)
	if err != nil {
		return subject, err
	}
	store := transcript.Default()
	found, err := store.OnBranch(ctx, subject.Branch, append(dirs, root)...)
	if err != nil {
		return subject, err
	}
	subject.Conversations = transcript.NewestFirst(append(found, subject.own(ctx, store, m)...))
	if len(subject.Conversations) == 0 && subject.Session == "" && ledger.ValidID(name) {
		// The trash has expired, but a worktree's name starts with its session's ID.
		if found, err = store.Named(filepath.Join(root, name)); len(found) > 0 {
			subject = Subject{Session: name, Conversations: found}
		}
	}
	return subject, err
}

func checkouts(ctx context.Context, m *session.Manager) ([]string, error) {
	worktrees, err := m.Repo.Worktrees(ctx)
	dirs := []string{m.Repo.Root}
	for _, worktree := range worktrees {
		dirs = append(dirs, worktree.Path)
	}
	return dirs, err
}

// identify looks among the living, then in the trash, and else takes name for a branch.
func identify(ctx context.Context, m *session.Manager, name string) (Subject, error) {
	entries, err := m.Sweeper.Entries(ctx)
	if err != nil {
		return Subject{}, err
	}
	entry, err := sweep.Find(entries, name)
	if !errors.Is(err, sweep.ErrUnknownName) {
		return subjectOf(m, entry), err
	}
	runs, err := m.Ledger.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		for _, item := range run.Items {
			if name == item.Session || name == item.Name || name == item.Branch {
				dir := m.Sweeper.TrashedLocalDir(run.ID, item.Session)
				return Subject{Session: item.Session, Branch: item.Branch, Dir: worktreeIn(dir), Run: run.ID, Reaped: run.Time, localDir: dir}, nil
			}
		}
	}
	return Subject{Branch: name}, err
}

func subjectOf(m *session.Manager, entry sweep.Entry) Subject {
	subject := Subject{Branch: entry.Branch, Dir: entry.Worktree}
	if entry.Session != nil {
		subject.Session = entry.Session.ID
	}
	if entry.Session != nil && !entry.Session.Foreign {
		subject.localDir = m.Ledger.LocalDir(entry.Session.ID)
	}
	return subject
}

// own returns the conversations that were recorded for a session or started in its
// worktree. It passes over whatever is gone.
func (s Subject) own(ctx context.Context, store *transcript.Store, m *session.Manager) []transcript.Conversation {
	var found []transcript.Conversation
	for _, id := range append(recordedIn(s.localDir), launchedIn(s.localDir)...) {
		if c, err := store.Find(id, s.Dir); err == nil {
			found = append(found, c)
		}
	}
	for _, dir := range slices.Compact([]string{s.Dir, worktreeIn(s.localDir)}) { // it may have moved
		if dir != "" && dir != m.Repo.Root { // the main checkout is everyone's
			started, _ := store.Within(ctx, dir)
			found = append(found, started...)
		}
	}
	return transcript.NewestFirst(found)
}

// Gist returns what a session's agent was first asked, and what it said last.
// Either is empty if no transcript tells: nothing depends on them.
func Gist(ctx context.Context, m *session.Manager, entry sweep.Entry) (ask, answer string) {
	if entry.Session == nil {
		return "", ""
	}
	all := subjectOf(m, entry).own(ctx, transcript.Default(), m)
	for i := 0; i < len(all) && answer == ""; i++ {
		_, answer, _ = all[i].Gist(ctx)
	}
	for i := len(all) - 1; i >= 0 && ask == ""; i-- {
		ask, _, _ = all[i].Gist(ctx)
	}
	return ask, answer
}
