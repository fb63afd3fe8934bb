package sweep

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// Rule adds a caller's own knowledge to a sweep. Embed [BaseRule], and write only
// the methods that matter.
//
// Each method gets a whole batch, so that it can read what it needs once. Every
// rule is asked the same question, and none sees another's answer, so the order
// of rules does not matter.
type Rule interface {
	// Holds returns the reasons to keep each of the entries, whose verdicts are
	// known: a list for each entry, or nil for none at all. An error holds every
	// entry. Discard overrides these holds; to stop it too, refuse in BeforeRemove.
	Holds(ctx context.Context, entries []Entry) ([][]Hold, error)

	// Idle returns those of the processes that do not make a session live, such
	// as a pane's bare shell. After an error, none counts as idle.
	Idle(ctx context.Context, pids []int) ([]int, error)

	// Included returns the ignored files, by their path in a worktree, that are
	// copied from the main checkout to each new worktree. A copy that is unchanged
	// does not count towards the trash's size limit. After an error, all count.
	Included(ctx context.Context) ([]string, error)

	// BeforeRemove runs just before the entries go. It returns an error or nil for
	// each entry, or nil for none at all. An error keeps its entry.
	BeforeRemove(ctx context.Context, entries []Entry) []error

	// AfterSweep runs under the lock at the end of each Reap and Discard, with the
	// entries that went. Its error is a warning.
	AfterSweep(ctx context.Context, removed []Entry) error

	// embedsBaseRule lets later releases add methods without breaking a caller.
	embedsBaseRule()
}

// TeardownRule is a Rule that runs shepherd.teardown. While that is set, a sweep
// that has no such rule gives sessions the hold [CodeNoTeardown].
type TeardownRule interface {
	Rule
	// TearDown gets the entries that every rule's BeforeRemove has accepted, and
	// answers as BeforeRemove does.
	TearDown(ctx context.Context, entries []Entry) []error
}

// MoveRule is a Rule that can take back a move of a branch, such as `git shepherd update` records in the trash.
type MoveRule interface {
	Rule
	// MoveBack returns the item's branch, and its worktree, to the item's Tip. It runs under the lock.
	MoveBack(ctx context.Context, item ledger.Item) error
}

// BaseRule is the Rule that changes nothing.
type BaseRule struct{}

// Holds keeps nothing.
func (BaseRule) Holds(context.Context, []Entry) ([][]Hold, error) { return nil, nil }

// Idle calls no process idle.
func (BaseRule) Idle(context.Context, []int) ([]int, error) { return nil, nil }

// Included names no file.
func (BaseRule) Included(context.Context) ([]string, error) { return nil, nil }

// BeforeRemove accepts every entry.
func (BaseRule) BeforeRemove(context.Context, []Entry) []error { return nil }

// AfterSweep does nothing.
func (BaseRule) AfterSweep(context.Context, []Entry) error { return nil }

func (BaseRule) embedsBaseRule() {}

// allRules returns the built-in rules, the caller's, and the one that the Sweeper's function fields make.
func (s *Sweeper) allRules() []Rule {
	return append([]Rule{progressRule{ledger: s.Ledger}, fieldsRule{sweeper: s}}, s.Rules...)
}

// askRules gives each subject the holds that the rules have for it.
func (s *Sweeper) askRules(ctx context.Context, subjects []*subject) {
	for _, rule := range s.allRules() {
		holds, err := rule.Holds(ctx, entriesOf(subjects))
		if err == nil {
			err = checkAnswers(len(holds), len(subjects))
		}
		for i, sub := range subjects {
			switch {
			//safety:false a rule that fails holds its batch
			case err != nil:
				sub.ruleHolds = append(sub.ruleHolds, failedCheck("a rule", err))
			case len(holds) > 0:
				sub.ruleHolds = append(sub.ruleHolds, holds[i]...)
			}
		}
	}
	for _, sub := range subjects {
		slices.SortStableFunc(sub.ruleHolds, compareCodes)
	}
}

func checkAnswers(answers, entries int) error {
	if answers != 0 && answers != entries {
		return fmt.Errorf("a rule gave %s for %d entries", count(answers, "answer"), entries)
	}
	return nil
}

// idleAmong returns the processes that some rule calls idle.
func (s *Sweeper) idleAmong(ctx context.Context, pids []int) []int {
	if len(pids) == 0 {
		return nil
	}
	var idle []int
	for _, rule := range s.allRules() {
		if found, err := rule.Idle(ctx, slices.Clone(pids)); err == nil {
			idle = append(idle, found...)
		}
	}
	return idle
}

// includedFiles returns a test for the files that the rules call included. It
// asks them once, when it is first used.
func (s *Sweeper) includedFiles(ctx context.Context) func(path string) bool {
	listed := sync.OnceValue(func() map[string]bool {
		included := map[string]bool{}
		for _, rule := range s.Rules {
			paths, err := rule.Included(ctx)
			if err != nil {
				continue
			}
			for _, path := range paths {
				included[path] = true
			}
		}
		return included
	})
	return func(path string) bool {
		return listed()[path] || (s.Included != nil && s.Included(path))
	}
}

// prepareRemoval runs every rule's BeforeRemove, and then the teardown of the
// entries that all have accepted. It returns an error or nil for each entry.
func (s *Sweeper) prepareRemoval(ctx context.Context, entries []Entry) []error {
	errs := make([]error, len(entries))
	for _, rule := range s.allRules() {
		joinEach(errs, rule.BeforeRemove(ctx, slices.Clone(entries)))
	}

	var accepted []Entry
	var places []int
	for i, entry := range entries {
		if errs[i] == nil {
			accepted = append(accepted, entry)
			places = append(places, i)
		}
	}
	teardownErrs := make([]error, len(accepted))
	for _, rule := range rulesOf[TeardownRule](s) {
		joinEach(teardownErrs, rule.TearDown(ctx, slices.Clone(accepted)))
	}
	for i, err := range teardownErrs {
		errs[places[i]] = err
	}
	return errs
}

// joinEach adds one rule's answers to errs. Answers that do not fit the batch fail all of it.
func joinEach(errs, answers []error) {
	misfit := checkAnswers(len(answers), len(errs))
	for i := range errs {
		switch {
		case misfit != nil:
			errs[i] = errors.Join(errs[i], misfit)
		case len(answers) > 0:
			errs[i] = errors.Join(errs[i], answers[i])
		}
	}
}

// rulesOf returns the rules that are also a T.
func rulesOf[T Rule](s *Sweeper) []T {
	var found []T
	for _, rule := range s.Rules {
		if special, ok := rule.(T); ok {
			found = append(found, special)
		}
	}
	return found
}

func (s *Sweeper) afterSweep(ctx context.Context, removed []Entry) error {
	var errs []error
	for _, rule := range s.allRules() {
		errs = append(errs, rule.AfterSweep(ctx, slices.Clone(removed)))
	}
	return errors.Join(errs...)
}
