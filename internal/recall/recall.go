// Package recall ties a repository's sessions and branches to the Claude Code
// conversations that worked on them, also after they were reaped.
package recall

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Finder finds the conversations of one repository.
type Finder struct {
	*session.Manager
	// Launched returns the conversation of the agent that was started in a session's pane, or "".
	// It is given the session's private folder, which may be in the trash.
	Launched func(localDir string) string
}

// Subject is what a name stands for, and its conversations.
type Subject struct {
	recalled.Subject
	// Conversations is newest first.
	Conversations []transcript.Conversation

	// localDir holds a session's private files, in the ledger or in the trash.
	localDir string
	skipped  recalled.Skipped
}

// Digest summarises the newest of the subject's conversations.
func (s Subject) Digest(ctx context.Context, opts transcript.DigestOptions) (recalled.Digest, error) {
	// A session's agent is often started by a program, and is wanted all the same.
	opts.IncludeHeadless = opts.IncludeHeadless || s.Session != "" || s.Dir == ""
	digest, err := transcript.DigestOf(ctx, s.Conversations, s.skipped, opts)
	digest.Dir = s.Dir
	return digest, err
}

// named finds a session, by its ID, name or branch, or else a branch. Neither has
// to exist any more: transcripts record their folder and their branch.
func (f Finder) named(ctx context.Context, name string) (Subject, error) {
	subject, err := f.identify(ctx, strings.TrimPrefix(name, git.Heads))
	if err != nil {
		return Subject{}, err
	}
	worktreesDir, err := f.WorktreesDir(ctx)
	if err != nil {
		return Subject{}, err
	}
	worktrees, err := f.Repo.Worktrees(ctx)
	if err != nil {
		return Subject{}, err
	}
	dirs := []string{f.Repo.Root, worktreesDir}
	for _, worktree := range worktrees {
		dirs = append(dirs, worktree.Path)
	}
	store := transcript.Default()
	onBranch, err := store.OnBranch(ctx, subject.Branch, dirs...)
	if err != nil {
		return Subject{}, err
	}
	subject.Conversations = transcript.NewestFirst(append(onBranch, f.ofSession(ctx, subject)...))
	if len(subject.Conversations) > 0 || subject.Session != "" || !ledger.ValidID(name) {
		return subject, nil
	}
	// The trash has expired, but a worktree's name starts with its session's ID.
	inWorktree, err := store.Named(filepath.Join(worktreesDir, name))
	if len(inWorktree) > 0 {
		subject = Subject{Subject: recalled.Subject{Session: name}, Conversations: inWorktree}
	}
	return subject, err
}

// identify looks among the sessions and branches, then in the trash, and else takes name for a branch.
func (f Finder) identify(ctx context.Context, name string) (Subject, error) {
	entries, err := f.Sweeper.Entries(ctx)
	if err != nil {
		return Subject{}, err
	}
	entry, err := sweep.Find(entries, name)
	if !errors.Is(err, sweep.ErrUnknownName) {
		return subjectOf(f.Manager, entry), err
	}
	runs, err := f.Ledger.Runs(ctx, "")
	for _, run := range slices.Backward(runs) {
		for _, item := range run.Items {
			if item.Named(name) && item.Moved == nil {
				return f.reapedSubject(run, item), nil
			}
		}
	}
	return Subject{Subject: recalled.Subject{Branch: name}}, err
}

func (f Finder) reapedSubject(run ledger.Run, item ledger.Item) Subject {
	localDir := f.Sweeper.TrashedLocalDir(run.ID, item.Session)
	return Subject{
		Subject: recalled.Subject{
			Session: item.Session,
			Branch:  item.Branch,
			Dir:     worktreeIn(localDir),
			Run:     run.ID,
			Reaped:  run.Time,
		},
		localDir: localDir,
	}
}

func subjectOf(m *session.Manager, entry sweep.Entry) Subject {
	subject := Subject{Subject: recalled.Subject{Branch: entry.Branch, Dir: entry.Worktree}}
	if entry.Session == nil {
		return subject
	}
	subject.Session = entry.Session.ID
	if !entry.Session.Foreign {
		subject.localDir = m.Ledger.LocalDir(entry.Session.ID)
	}
	return subject
}

// ofSession returns the conversations that were recorded for a session or started in its
// worktree, newest first. It passes over whatever is gone.
func (f Finder) ofSession(ctx context.Context, subject Subject) []transcript.Conversation {
	store := transcript.Default()
	var ids []string
	if subject.localDir != "" {
		ids = append(recordedIn(subject.localDir), f.Launched(subject.localDir))
	}
	var found []transcript.Conversation
	for _, id := range ids {
		if c, err := store.Find(id, subject.Dir); err == nil {
			found = append(found, c)
		}
	}
	// The worktree may have moved since it was made.
	for _, dir := range slices.Compact([]string{subject.Dir, worktreeIn(subject.localDir)}) {
		if dir != "" && dir != f.Repo.Root { // the main checkout is everyone's
			started, _ := store.Within(ctx, dir)
			found = append(found, started...)
		}
	}
	return transcript.NewestFirst(found)
}

// Gist returns what a session's agent was first asked, and what it said last.
// Either is empty if no transcript tells: nothing depends on them.
func (f Finder) Gist(ctx context.Context, entry sweep.Entry) (ask, answer string) {
	if entry.Session == nil {
		return "", ""
	}
	all := f.ofSession(ctx, subjectOf(f.Manager, entry))
	for i := 0; i < len(all) && answer == ""; i++ {
		_, answer, _ = all[i].Gist(ctx)
	}
	for i := len(all) - 1; i >= 0 && ask == ""; i-- {
		ask, _, _ = all[i].Gist(ctx)
	}
	return ask, answer
}
