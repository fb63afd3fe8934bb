package sweep_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/gitshepherd/git-shepherd/sweep"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	setup := exec.Command("sh", "-ec", `
		git init -q -b main; git commit -q --allow-empty -m first
		git switch -qc topic; echo hello >file; git add file; git commit -qm work
		git switch -q main; git merge -q --squash topic; git commit -qm squash`)
	setup.Dir = dir
	check(setup.Run())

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

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
