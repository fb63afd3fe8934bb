package ledger

import (
	"context"
	"fmt"
	"maps"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// Release is the mark that says that a session is finished.
type Release struct {
	Time time.Time `json:"time"`
	// Tip is where the branch was. It is empty if another clone made the mark.
	Tip string `json:"tip,omitempty"`
}

// pushedMark is the note on a tip that the pre-push hook saw.
type pushedMark struct {
	Time time.Time `json:"time"`
}

// addReleases gives each session its released mark, if it has one.
func addReleases(objects *git.ObjectReader, marks notes, sessions []Session) error {
	var marked []*Session
	var ids []string
	for i := range sessions {
		if note, ok := marks[sessions[i].Opened]; ok {
			marked = append(marked, &sessions[i])
			ids = append(ids, note.id)
		}
	}
	blobs, err := objects.Read(maxRecordSize, ids...)
	for i, blob := range blobs {
		var release Release
		if err := decodeObject(blob, maxRecordSize, &release); err != nil {
			marked[i].Err = fmt.Errorf("its note in %s cannot be read: %w", releasedRef, err)
		} else {
			marked[i].Released = &release
		}
	}
	return err
}

// Release marks a session as finished, with its branch at tip. It reports false
// if it already had that mark.
func (l *Ledger) Release(ctx context.Context, s Session, tip string) (bool, error) {
	if s.Err != nil {
		return false, s.Err
	}
	if s.Released != nil && (s.Released.Tip == tip || s.Foreign) {
		return false, nil
	}
	content, err := format.Encode(Release{Time: l.instant(), Tip: tip}, nil)
	if err != nil {
		return false, err
	}
	return true, l.editNotes(ctx, releasedRef, "release "+s.ID, func(marks notes) (bool, error) {
		marks[s.Opened] = file{name: s.Opened, content: content}
		return true, nil
	})
}

// MarkPushed records that a push of each of the commits was attempted.
func (l *Ledger) MarkPushed(ctx context.Context, commits ...string) error {
	content, err := format.Encode(pushedMark{Time: l.now()}, nil)
	if err != nil {
		return err
	}
	return l.editNotes(ctx, pushedRef, "mark pushed", func(marks notes) (bool, error) {
		before := len(marks)
		for _, commit := range commits {
			if !git.IsID(commit) {
				return false, fmt.Errorf("%q is not a full commit ID", commit)
			}
			if _, marked := marks[commit]; !marked {
				marks[commit] = file{name: commit, content: content}
			}
		}
		return len(marks) > before, nil
	})
}

// Pushed returns the commits that have a pushed mark.
func (l *Ledger) Pushed(ctx context.Context) (map[string]bool, error) {
	_, marks, err := l.notesAt(ctx, pushedRef)
	pushed := make(map[string]bool, len(marks))
	for commit := range marks {
		pushed[commit] = true
	}
	return pushed, err
}

// PruneMarks drops the marks that no lease, branch or trash record has a use for.
func (l *Ledger) PruneMarks(ctx context.Context) error {
	for _, ref := range []string{releasedRef, pushedRef} {
		err := l.editNotes(ctx, ref, "expire marks", func(marks notes) (bool, error) {
			if len(marks) == 0 {
				return false, nil
			}
			// This is read after the marks, so that it covers every mark in hand.
			wanted, sure, err := l.markable(ctx)
			before := len(marks)
			maps.DeleteFunc(marks, func(commit string, _ file) bool { return !wanted[commit] })
			return sure && len(marks) < before, err
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// markable returns the commits whose marks matter. It is not sure while a record is unreadable.
func (l *Ledger) markable(ctx context.Context) (wanted map[string]bool, sure bool, err error) {
	wanted = map[string]bool{}
	sure = true
	branches, err := l.repo.Refs(ctx, git.Heads)
	if err != nil {
		return nil, false, err
	}
	for _, branch := range branches {
		wanted[branch.ID] = true
	}
	sessions, err := l.Sessions(ctx)
	if err != nil {
		return nil, false, err
	}
	for _, s := range sessions {
		wanted[s.Opened] = true
		sure = sure && s.Err == nil
	}
	runs, err := l.Runs(ctx, "")
	for _, run := range runs {
		sure = sure && run.Err == nil
		for _, item := range run.Items {
			wanted[item.Tip] = true
			wanted[item.Opened] = true
		}
	}
	return wanted, sure, err
}
