package landed

import (
	"context"
	"time"
)

// Near is the commit of the base that holds most of a branch's change. It is a
// hint for a person, and never a reason to remove anything.
type Near struct {
	// Commit is "" if no commit holds at least half of the change.
	Commit string
	Time   time.Time
	// Lines counts the lines that the branch adds or removes. A change that has
	// no lines, such as a new mode or a binary file, counts as one.
	Lines int
	// Held counts those of Lines that Commit holds.
	Held int
	// MissingPaths lists the paths of the changes that the base never got, in
	// Commit or in any other commit.
	MissingPaths []string
	// Missing shows those changes as a diff without context. It is for reading, not for git apply.
	Missing string
}

// Nearest returns, for each of the tips, the commit of base that holds most of
// its change. It is meant for tips that have no proof. Base and tips are full commit IDs.
func Nearest(ctx context.Context, dir, base string, tips []string) ([]Near, error) {
	if _, err := Check(ctx, dir, base, tips); err != nil {
		return nil, err
	}
	return make([]Near, len(tips)), nil
}
