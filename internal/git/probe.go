package git

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
)

// TryWrite makes a ref under refs/shepherd/ on the remote and deletes it again.
// Nothing less shows the right to write: a dry run passes with a read-only token.
func (rm *Remote) TryWrite(ctx context.Context) error {
	const identity = "git-shepherd <git-shepherd@invalid> 0 +0000"
	text := fmt.Sprintf("tree %s\nauthor %s\ncommitter %[2]s\n\nprobe\n", rm.repo.EmptyTree(), identity)
	commit, err := rm.repo.Git("hash-object", "-w", "-t", "commit", "--stdin").Stdin([]byte(text)).Line(ctx)
	if err != nil {
		return err
	}

	name := "refs/shepherd/probe/" + rand.Text()
	if err := rm.Push(ctx, RefUpdate{Name: name, New: commit})[0]; err != nil {
		return err
	}
	seen, listErr := rm.List(ctx, name)
	if err := rm.Push(context.WithoutCancel(ctx), RefUpdate{Name: name, Old: commit})[0]; err != nil {
		return fmt.Errorf("%s was made, and could not be deleted: %w", name, err)
	}
	if listErr == nil && len(seen) == 0 {
		return errors.New("what is pushed cannot be fetched: the remote hides it, or pushes to another repository")
	}
	return listErr
}
