// Package ledger keeps sessions' leases, their marks and the trash records in a
// repository's own refs and notes. Every record is JSON that starts with a format
// version, and every write is a compare-and-swap.
package ledger

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"errors"
	"fmt"
	mathrand "math/rand/v2"
	"os"
	"regexp"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/files"
	"github.com/gitshepherd/git-shepherd/internal/git"
)

// format is that of every record that this package writes.
var format = files.Format{Version: 1}

const (
	sessionRefs = "refs/shepherd/sessions/"
	cloneRefs   = "refs/shepherd/clones/"
	trashRefs   = "refs/shepherd/trash/"
	keptRefs    = "refs/shepherd/kept/"
	releasedRef = "refs/notes/shepherd/released"
	pushedRef   = "refs/notes/shepherd/pushed"
)

// remoteRefs is where this clone mirrors a remote's marks and trash.
func remoteRefs(remote string) string { return "refs/shepherd/remotes/" + remote + "/" }

// Errors that callers branch on.
var (
	ErrNoSession = errors.New("no such session")
	ErrTaken     = errors.New("already taken")
	ErrNewer     = files.ErrNewer
)

// Ledger is a repository's ledger. It is safe for concurrent use, also between processes.
type Ledger struct {
	// Now is the clock that records are dated by.
	Now  func() time.Time
	repo *git.Repo
}

// Open opens the ledger of the repository that contains dir. It writes nothing.
func Open(ctx context.Context, dir string) (*Ledger, error) {
	repo, err := git.Open(ctx, dir)
	if err != nil {
		return nil, err
	}
	return &Ledger{Now: time.Now, repo: repo}, nil
}

// instant dates what Events reports: whole seconds would leave changes out of order.
func (l *Ledger) instant() time.Time { return l.Now().UTC() }

func (l *Ledger) now() time.Time { return l.Now().UTC().Truncate(time.Second) }

var clonePattern = regexp.MustCompile(`^[0-9a-f]{12}$`)

// clone returns this clone's name, or "" before its first session.
func (l *Ledger) clone() (string, error) {
	path := l.repo.StateDir("clone")
	data, err := files.ReadText(path)
	if errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	name := strings.TrimSpace(string(data))
	if err == nil && !clonePattern.MatchString(name) {
		err = fmt.Errorf("%s does not hold a clone's name; put back the \"clone\" of this clone's leases", path)
	}
	return name, err
}

func (l *Ledger) ensureClone() (string, error) {
	if name, err := l.clone(); name != "" || err != nil {
		return name, err
	}
	// If another process names the clone first, its name counts.
	err := files.Create(l.repo.StateDir("clone"), []byte(randomHex(6)+"\n"), 0o644)
	if err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return l.clone()
}

func randomHex(bytes int) string {
	data := make([]byte, bytes)
	_, _ = rand.Read(data) // it never fails
	return hex.EncodeToString(data)
}

// decodeObject decodes a blob that was read with a limit.
func decodeObject(object git.Object, limit int64, record any) error {
	switch {
	case object.Type != "blob":
		return errors.New("it is missing")
	case object.Size > limit:
		return fmt.Errorf("it has %d bytes, and the limit is %d", object.Size, limit)
	}
	return format.Decode(object.Data, record)
}

// retry repeats a read, modify and swap for as long as it loses to other writers.
func retry(ctx context.Context, attempt func() error) error {
	const tries, staleLockTries = 200, 10
	var err error
	lockedInARow := 0
	for try := 0; try < tries && lockedInARow < staleLockTries; try++ {
		err = attempt()
		if !errors.Is(err, git.ErrLostRace) {
			return err
		}
		if errors.Is(err, git.ErrLocked) {
			lockedInARow++ // git has already waited a second for this lock
		} else {
			lockedInARow = 0
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(mathrand.N(time.Duration(min(try+1, 40)) * 10 * time.Millisecond)):
		}
	}
	return fmt.Errorf("%w; if no git is running, `git shepherd doctor` names the stale lock", err)
}
