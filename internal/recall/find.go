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
	"github.com/gitshepherd/git-shepherd/internal/session"
)

// ShortID is how much of a conversation's ID is enough to name it.
const ShortID = 8

// Find returns what a person means by name: a conversation's ID or its start, a path,
// or a session or branch of the repository that open gives. No name means here.
func Find(ctx context.Context, name string, open func() (*session.Manager, error)) (Subject, error) {
	store := transcript.Default()
	switch {
	case transcript.IsID(name):
		c, err := store.Find(name, "")
		return Subject{Conversations: []transcript.Conversation{c}}, err
	case filepath.IsAbs(name) || strings.HasPrefix(name, "."): // no branch starts with a dot
		return inDir(name)
	case len(name) >= ShortID && strings.Trim(name, "0123456789abcdefABCDEF-") == "":
		found, err := store.WithPrefix(name)
		if len(found) > 1 {
			return Subject{}, fmt.Errorf("%d conversations start with %s, such as %s and %s; give more of the ID", len(found), name, found[0].ID, found[1].ID)
		}
		if len(found) == 1 || err != nil {
			return Subject{Conversations: found}, err
		}
	}
	m, err := open()
	switch {
	case errors.Is(err, git.ErrNotRepository) && name == "":
		return inDir(".")
	case errors.Is(err, git.ErrNotRepository):
		return Subject{}, fmt.Errorf("%q is no conversation's ID, and a session or branch can be found only inside its repository", name)
	case err != nil:
		return Subject{}, err
	case name == "":
		return here(ctx, m)
	}
	return InRepo(ctx, m, name)
}

func inDir(dir string) (subject Subject, err error) {
	if subject.Dir, err = filepath.Abs(dir); err == nil {
		subject.Conversations, subject.skipped, err = transcript.Default().In(subject.Dir)
	}
	return subject, err
}

// here is the current session, or else the nearest folder of this checkout that has conversations.
func here(ctx context.Context, m *session.Manager) (Subject, error) {
	current, err := m.Find(ctx)
	if err == nil && (current[0].Worktree != m.Repo.Root || os.Getenv(session.EnvVar) != "") {
		return InRepo(ctx, m, current[0].Name())
	}
	for dir := m.Dir; ; dir = filepath.Dir(dir) {
		subject, err := inDir(dir)
		if err != nil || len(subject.Conversations) > 0 || files.Exists(filepath.Join(dir, ".git")) || dir == m.Repo.Root || dir == filepath.Dir(dir) {
			return subject, err
		}
	}
}
