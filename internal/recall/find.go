package recall

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// Find returns what a person who stands in dir means by name: a conversation's ID or its
// start, a path, or a session or branch. No name means here. It calls open only if it
// needs the repository, so the other names work anywhere.
func Find(ctx context.Context, dir, name string, open func() (Finder, error)) (Subject, error) {
	switch {
	case transcript.IsID(name):
		c, err := transcript.Default().Find(name, "")
		return conversationSubject(c), err
	case filepath.IsAbs(name):
		return folderSubject(name)
	case strings.HasPrefix(name, "."): // no branch starts with a dot
		return folderSubject(filepath.Join(dir, name))
	}
	if subject, found, err := byStartOfID(name); found || err != nil {
		return subject, err
	}
	finder, err := open()
	switch {
	case errors.Is(err, git.ErrNotRepository) && name == "":
		return folderSubject(dir)
	case errors.Is(err, git.ErrNotRepository):
		return Subject{}, fmt.Errorf(
			"%q is no conversation's ID, and a session or branch can be found only inside its repository: %w",
			name, git.ErrNotRepository)
	case err != nil:
		return Subject{}, err
	case name == "":
		return finder.here(ctx)
	}
	return finder.named(ctx, name)
}

func byStartOfID(name string) (subject Subject, found bool, err error) {
	if len(name) < recalled.ShortID || strings.Trim(name, "0123456789abcdefABCDEF-") != "" {
		return Subject{}, false, nil
	}
	matches, err := transcript.Default().WithPrefix(name)
	if err != nil || len(matches) == 0 {
		return Subject{}, false, err
	}
	if len(matches) > 1 {
		return Subject{}, false, fmt.Errorf("%d conversations start with %s, such as %s and %s; give more of the ID",
			len(matches), name, matches[0].ID, matches[1].ID)
	}
	return conversationSubject(matches[0]), true, nil
}

func conversationSubject(c transcript.Conversation) Subject {
	return Subject{Subject: recalled.Subject{Conversation: c.ID}, Conversations: []transcript.Conversation{c}}
}

func folderSubject(dir string) (Subject, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return Subject{}, err
	}
	conversations, skipped, err := transcript.Default().In(dir)
	return Subject{Subject: recalled.Subject{Dir: dir}, Conversations: conversations, skipped: skipped}, err
}

// here is the current session, or else the nearest folder of this checkout that has conversations.
func (f Finder) here(ctx context.Context) (Subject, error) {
	current, err := f.Find(ctx)
	if err == nil && (current[0].Worktree != f.Repo.Root || os.Getenv(session.EnvVar) != "") {
		return f.named(ctx, current[0].Name())
	}
	for dir := f.Dir; ; dir = filepath.Dir(dir) {
		subject, err := folderSubject(dir)
		atTop := files.Exists(filepath.Join(dir, ".git")) || dir == f.Repo.Root || dir == filepath.Dir(dir)
		if err != nil || len(subject.Conversations) > 0 || atTop {
			return subject, err
		}
	}
}
