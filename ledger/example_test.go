package ledger_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"

	"github.com/gitshepherd/git-shepherd/ledger"
)

func Example() {
	ctx := context.Background()
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	check(exec.Command("git", "init", "-q", dir).Run())

	book, err := ledger.Open(ctx, dir)
	check(err)
	session, err := book.Create(ctx, ledger.Lease{ID: "bk79", Name: "fix-login"}, false)
	check(err)
	_, err = book.Release(ctx, session, "")
	check(err)

	sessions, err := book.Sessions(ctx)
	check(err)
	fmt.Println(sessions[0].Ref, sessions[0].Name, sessions[0].Released != nil)
	// Output: refs/shepherd/sessions/bk79 fix-login true
}

func check(err error) {
	if err != nil {
		log.Panic(err)
	}
}
