package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/gitshepherd/git-shepherd/sweep"
)

// squashedTopic makes a repository whose branch "topic" was squashed into main, and never pushed.
func squashedTopic() (dir string) {
	dir, err := os.MkdirTemp("", "example")
	check(err)
	setup := exec.Command("sh", "-ec", `
		git init -q -b main; git commit -q --allow-empty -m first
		git switch -qc topic; echo hello >file; git add file; git commit -qm work
		git switch -q main; git merge -q --squash topic; git commit -qm squash`)
	setup.Dir = dir
	check(setup.Run())
	return dir
}

func Example() {
	ctx := context.Background()
	dir := squashedTopic()
	defer os.RemoveAll(dir)

	sweeper, err := sweep.Open(ctx, dir)
	check(err)
	plan, err := sweeper.Plan(ctx, "topic")
	check(err)
	fmt.Println(plan.Entries[0].State, plan.Entries[0].Holds[0].Code)

	sweeper.Policy.IncludeUnpushed = true
	outcome, err := sweeper.Reap(ctx)
	check(err)
	fmt.Println("reaped", outcome.Reaped[0].Branch)

	undone, err := sweeper.Undo(ctx, outcome.Run, "")
	check(err)
	fmt.Println("restored", undone.Items[0].Branch)
	// Output:
	// held unpushed
	// reaped topic
	// restored topic
}

// underReview holds the branches that a review tool still has open.
type underReview struct {
	sweep.BaseRule
	open map[string]bool
}

func (r underReview) Holds(_ context.Context, entries []sweep.Entry) ([][]sweep.Hold, error) {
	holds := make([][]sweep.Hold, len(entries))
	for i, entry := range entries {
		if r.open[entry.Branch] {
			holds[i] = []sweep.Hold{{Code: "under-review", Detail: "its review is open", Remedy: "close the review"}}
		}
	}
	return holds, nil
}

func ExampleRule() {
	ctx := context.Background()
	dir := squashedTopic()
	defer os.RemoveAll(dir)
	sweeper, err := sweep.Open(ctx, dir)
	check(err)

	policy := sweeper.Policy
	policy.IncludeUnpushed = true
	rule := underReview{open: map[string]bool{"topic": true}}
	outcome, err := sweeper.With(policy, rule).Reap(ctx, "topic")
	check(err)
	fmt.Println(outcome.Kept[0].Holds[0].Detail)
	// Output: its review is open
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
