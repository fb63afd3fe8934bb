// Package ledger keeps sessions' leases, their marks and the trash records in a
// repository's own refs and notes. Every record is JSON that starts with a format
// version, and every write is a compare-and-swap.
package ledger

import (
	"context"
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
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

// formatVersion is the version of every record that this package writes.
const formatVersion = 1

const (
	sessionRefs = "refs/shepherd/sessions/"
	cloneRefs   = "refs/shepherd/clones/"
	trashRefs   = "refs/shepherd/trash/"
	releasedRef = "refs/notes/shepherd/released"
	pushedRef   = "refs/notes/shepherd/pushed"
)

// remoteRefs is where this clone mirrors a remote's marks and trash.
func remoteRefs(remote string) string { return "refs/shepherd/remotes/" + remote + "/" }

// Errors that callers branch on.
var (
	ErrNoSession = errors.New("no such session")
	ErrTaken     = errors.New("already taken")
	ErrNewer     = errors.New("a newer git-shepherd wrote it")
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

func (l *Ledger) now() time.Time { return l.Now().UTC().Truncate(time.Second) }

var clonePattern = regexp.MustCompile(`^[0-9a-f]{12}$`)

// clone returns this clone's name, or "" before its first session.
func (l *Ledger) clone() (string, error) {
	path := l.repo.StateDir("clone")
	data, err := os.ReadFile(path)
	if errors.Is(err, os.ErrNotExist) {
		return "", nil
	}
	name := strings.TrimSpace(strings.TrimPrefix(string(data), "\ufeff"))
	if err == nil && !clonePattern.MatchString(name) {
		err = fmt.Errorf("%s does not hold a clone's name; put back the \"clone\" of this clone's leases", path)
	}
	return name, err
}

func (l *Ledger) ensureClone() (string, error) {
	if name, err := l.clone(); name != "" || err != nil {
		return name, err
	}
	if err := files.Create(l.repo.StateDir("clone"), []byte(randomHex(6)+"\n"), 0o644); err != nil && !errors.Is(err, os.ErrExist) {
		return "", err
	}
	return l.clone()
}

func randomHex(bytes int) string {
	data := make([]byte, bytes)
	_, _ = rand.Read(data) // it never fails
	return hex.EncodeToString(data)
}

// header starts every record.
type header struct {
	Version int `json:"version"`
}

var current = header{Version: formatVersion}

func encode(record any) []byte {
	data, err := json.MarshalIndent(record, "", "  ")
	if err != nil {
		panic(err) // records hold only strings, numbers and this century's times
	}
	return append(data, '\n')
}

// decode reads the version before anything else.
func decode(data []byte, record any) error {
	data = []byte(strings.TrimPrefix(string(data), "\ufeff"))
	var head header
	if err := json.Unmarshal(data, &head); err != nil {
		return fmt.Errorf("it is not valid JSON: %w", err)
	}
	switch {
	case head.Version > formatVersion:
		return fmt.Errorf("%w (format version %d; this one reads up to %d)", ErrNewer, head.Version, formatVersion)
	case head.Version < 1:
		return errors.New("it has no format version")
	}
	return json.Unmarshal(data, record)
}

// decodeObject is decode for a blob that was read with a limit.
func decodeObject(object git.Object, limit int64, record any) error {
	switch {
	case object.Type != "blob":
		return errors.New("it is missing")
	case object.Size > limit:
		return fmt.Errorf("it has %d bytes, and the limit is %d", object.Size, limit)
	}
	return decode(object.Data, record)
}

// retry repeats a read, modify and swap for as long as it loses to other writers.
func retry(ctx context.Context, attempt func() error) error {
	const tries, staleLockTries = 200, 10
	var err error
	for try, locked := 0, 0; try < tries && locked < staleLockTries; try++ {
		if err = attempt(); !git.LostRace(err) {
			return err
		}
		if strings.Contains(git.Stderr(err), "File exists") {
			locked++ // git has already waited a second for this lock
		} else {
			locked = 0
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(mathrand.N(time.Duration(min(try+1, 40)) * 10 * time.Millisecond)):
		}
	}
	return fmt.Errorf("%w; if no git is running, `git shepherd doctor` names the stale lock", err)
}
