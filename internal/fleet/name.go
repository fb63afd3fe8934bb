package fleet

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

const (
	stopWords = " about add all also an and any are as at be but by can could do does fix for from has have how if in into is it its " +
		"make me my no not of on or our please should so some than that the their then there these this to up us use was we what when " +
		"which why will with would you your aber als am auch auf aus bei bitte das dem den der des die ein eine einen einer es fuer " +
		"im ist mach mache mit nicht oder sich sind und von wenn wie wir zu zum zur "
	vagueWords = " button code feature file issue new page problem stuff thing things "
)

// nameFrom picks up to four telling words of a prompt.
func nameFrom(prompt string) string {
	var words []string
	for field := range strings.FieldsSeq(prompt) {
		// A word with no Latin letter or digit has no slug of its own.
		slug := strings.TrimPrefix(session.Slug("0 "+field), "0")
		for word := range strings.FieldsFuncSeq(slug, func(r rune) bool { return r == '-' }) {
			if !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	for _, dropped := range []string{stopWords + vagueWords, stopWords} {
		kept := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return len(word) == 1 || strings.Contains(dropped, " "+word+" ") })
		if len(kept) > 0 {
			words = kept
			break
		}
	}
	return session.Slug(strings.Join(words[:min(len(words), 4)], " ") + " ")
}

// switched reports that a session's worktree is on a branch that its derived name does not go with.
func switched(e sweep.Entry) bool {
	s := e.Session
	if s == nil || s.Foreign || s.Err != nil || e.Branch == "" || strings.HasSuffix(s.Base, "/"+e.Branch) {
		return false // a look at the base is no new branch
	}
	return s.Flags.NamedAfter != "" && s.Flags.NamedAfter != e.Branch
}

// followedName returns the name that a session has once it has followed its worktree's branch.
func followedName(e sweep.Entry, all []sweep.Entry) string {
	name := e.Branch
	if _, rest, ours := strings.Cut(name, e.Session.ID+"-"); ours {
		name = rest
	}
	return freeName(name, e.Session.ID, all)
}

// freeName returns a name's slug, with a suffix if a session other than id has it.
func freeName(name, id string, all []sweep.Entry) string {
	var others []ledger.Session
	for _, e := range all {
		if e.Session != nil && e.Session.ID != id {
			others = append(others, *e.Session)
		}
	}
	return ledger.FreeName(others, session.Slug(name))
}

// Follow makes each derived name follow the branch that its agent has switched to, in the entries too.
func (f *Fleet) Follow(ctx context.Context, entries []sweep.Entry) error {
	var errs []error
	for _, e := range entries {
		if !switched(e) {
			continue
		}
		name := followedName(e, entries)
		now, _, err := f.Ledger.Announce(ctx, e.Session.ID, "renamed", name, func(lease *ledger.Lease) bool {
			if lease.Flags.NamedAfter == "" || lease.Flags.NamedAfter == e.Branch {
				return false
			}
			lease.Name, lease.Flags.NamedAfter = name, e.Branch
			return true
		})
		if errs = append(errs, err); err == nil {
			*e.Session = now
		}
	}
	return errors.Join(errs...)
}

// Rename gives the session a chosen name and, with moveBranch, its branch too.
// The worktree stays where it is, so the agent's conversation can still be found.
func (s *Seat) Rename(ctx context.Context, name string, moveBranch bool) error {
	if session.Slug("0 "+name) == "0" {
		return fmt.Errorf("the name %q has no letter from a to z and no digit; choose one that has", name)
	}
	f, before := s.fleet, s.Branch
	err := f.Sweeper.Exclusively(ctx, func() error {
		entries, err := f.Sweeper.Entries(ctx)
		if err != nil {
			return err
		}
		name = freeName(name, s.ID(), entries)
		if moveBranch {
			if err := s.moveBranch(ctx, name); err != nil {
				return err
			}
		}
		*s.Session, _, err = f.Ledger.Announce(context.WithoutCancel(ctx), s.ID(), "renamed", name, func(lease *ledger.Lease) bool {
			if lease.Name, lease.Flags.NamedAfter = name, ""; moveBranch {
				lease.Branch = s.Branch
			}
			return true
		})
		return err
	})
	if err != nil || s.Agent == nil || s.Agent.Branch != before || s.Branch == before {
		return err
	}
	return s.update(ctx, func(r *Record) { r.Branch = s.Branch })
}

func (s *Seat) moveBranch(ctx context.Context, name string) error {
	config, refs, base, err := s.fleet.Repo.Survey(ctx, "")
	if err != nil {
		return err
	}
	branch := git.SessionPrefix(config) + s.ID() + "-" + name
	switch {
	case s.Tip == "" || s.Branch == base.Branch:
		return fmt.Errorf("session %s is on no branch of its own; leave out --move-branch", s.ID())
	case branch == s.Branch:
		return nil
	case refs.Get(git.Heads+branch).ID != "":
		return fmt.Errorf("the branch %s already exists; choose another name", branch)
	}
	if err := s.fleet.Repo.RenameBranch(ctx, s.Branch, branch); err != nil {
		return err
	}
	s.Branch = branch
	return nil
}

// Relabel shows the session's name on its workspace, if that holds only its pane.
func (s *Seat) Relabel(ctx context.Context) error {
	l := listPanes(ctx, s)
	pane, err := l.pane(s)
	if !s.HasPane() || dead(err) {
		return nil
	}
	for _, other := range l[s.Agent.Pane.Server].panes {
		if other.WorkspaceID == pane.WorkspaceID && other.ID != pane.ID {
			return nil
		}
	}
	if err == nil {
		_, err = s.client().RenameWorkspace(ctx, pane.WorkspaceID, s.Label())
	}
	return err
}

// SetReady marks the session as ready to merge, or takes that back.
func (s *Seat) SetReady(ctx context.Context, ready bool) (changed bool, err error) {
	event := "ready"
	if !ready {
		event = "unready"
	}
	return s.Flag(ctx, event, "", func(flags *ledger.Flags) { flags.Ready = ready })
}
