package train

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// End ends the train with an ID, or the only one that runs.
func (y Trains) End(ctx context.Context, id string) (ledger.Train, error) {
	var ended *ledger.Train
	_, err := y.update(ctx, func(j *ledger.Journal) (err error) {
		if ended, err = y.pick(j.Trains, id, Running); err != nil {
			return err
		}
		if !ended.Ended.IsZero() {
			return fmt.Errorf("train %s has already ended; see `git shepherd train status %[1]s`", id)
		}
		ended.Ended = y.Ledger.Now().UTC()
		return nil
	})
	if err != nil {
		return ledger.Train{}, err
	}
	return *ended, nil
}

// Archiving ends the train that a session runs, or lets a member go. It returns what to tell the user.
func (y Trains) Archiving(ctx context.Context, id string) (notes []string, err error) {
	var ended []*ledger.Train
	_, err = y.update(ctx, func(j *ledger.Journal) error {
		ended = nil
		for i := range j.Trains {
			if t := &j.Trains[i]; t.Session == id && t.Ended.IsZero() {
				t.Ended, ended = y.Ledger.Now().UTC(), append(ended, t)
			}
		}
		y.leave(j, id, false)
		return nil
	})
	for _, t := range ended {
		next := OfferText
		if t.Offered.IsZero() {
			next = "No merge has been seen yet; `git shepherd train status` asks the remote."
		}
		notes = append(notes, "Ended train "+t.ID+". "+next)
	}
	return notes, err
}

// OfferText is the offer, in words.
const OfferText = "Work has been merged. Fast-forward the main checkout with `git shepherd train finish`."

// leave notes that a member's session is going, and whether its work has landed.
func (y Trains) leave(j *ledger.Journal, id string, landed bool) {
	for _, t := range j.Trains {
		for i := range t.Members {
			if m := &t.Members[i]; m.Session == id && y.followed(t) {
				if m.Left = true; landed {
					m.Pull.State = ledger.PullMerged
				}
			}
		}
	}
}

// Forward is what Finish did to the main checkout.
type Forward struct {
	// Result is fast_forwarded or up_to_date, or a refusal: wrong_branch, dirty or diverged.
	Result string
	Text   string
	Branch string
	// From and To are commits.
	From, To string
}

// Done reports that the main checkout has the merged work.
func (f Forward) Done() bool { return f.Result == "fast_forwarded" || f.Result == "up_to_date" }

// Finish takes up the offers: it fast-forwards the main checkout to the remote's default
// branch as last fetched. After a refusal they stand.
func (y Trains) Finish(ctx context.Context) (Forward, error) {
	trains, err := y.List(ctx)
	if err != nil {
		return Forward{}, err
	}
	trains = slices.DeleteFunc(trains, func(t ledger.Train) bool { return StateOf(t, y.Ledger.Now()) != Offered })
	if len(trains) == 0 {
		return Forward{}, errors.New("no train has made an offer: that takes its end, and a merged member; see `git shepherd train status`")
	}
	forward, err := y.fastForward(ctx)
	if err != nil || !forward.Done() {
		return forward, err
	}
	_, err = y.update(context.WithoutCancel(ctx), func(j *ledger.Journal) error {
		for i, t := range j.Trains {
			if t.Finished.IsZero() && slices.ContainsFunc(trains, func(offered ledger.Train) bool { return offered.ID == t.ID }) {
				j.Trains[i].Finished = y.Ledger.Now().UTC()
			}
		}
		return nil
	})
	return forward, err
}

func (y Trains) fastForward(ctx context.Context) (Forward, error) {
	config, refs, _, err := y.Repo.Survey(ctx, "")
	if err != nil {
		return Forward{}, err
	}
	target, err := y.Repo.DefaultBranch(ctx, config, refs)
	if err != nil {
		return Forward{}, err
	}
	worktrees, err := y.Repo.Worktrees(ctx)
	if err != nil {
		return Forward{}, err
	}
	forward := Forward{Branch: target.Branch, From: refs.Get(git.Heads + target.Branch).ID, To: target.ID}
	say := func(result, format string, args ...any) (Forward, error) {
		if forward.Result, forward.Text = result, fmt.Sprintf(format, args...); result != "fast_forwarded" {
			forward.To = forward.From
		}
		return forward, nil
	}
	i := slices.IndexFunc(worktrees, func(w git.Worktree) bool { return w.Main })
	if i < 0 || worktrees[i].Branch != target.Branch {
		return say("wrong_branch", "no main checkout is on %s; switch to it, and try again", target.Branch)
	}
	status, err := y.Repo.Status(ctx, y.Repo.Root)
	if err != nil {
		return Forward{}, err
	}
	if operation := y.Repo.Operation(ctx, worktrees[i]); operation != "" {
		return say("dirty", "`git %s` is in progress in the main checkout; finish or abort it, and try again", operation)
	}
	if paths := slices.Concat(status.Changed, status.Untracked); len(paths) > 0 {
		return say("dirty", "the main checkout has changes (%s); commit or stash them, and try again", display.Few(paths, 3))
	}
	switch common, err := y.Repo.MergeBase(ctx, forward.From, target.ID); {
	case err != nil:
		return Forward{}, err
	case common == target.ID:
		return say("up_to_date", "%s already has all of %s", target.Branch, target.Name())
	case common != forward.From:
		return say("diverged", "%s has commits that %s lacks; rebase or merge it yourself", target.Branch, target.Name())
	}
	if err := y.Repo.FastForward(ctx, target.ID); err != nil {
		return Forward{}, fmt.Errorf("the main checkout was not moved: %w", err)
	}
	return say("fast_forwarded", "%s is now at %s", target.Branch, git.Short(target.ID))
}
