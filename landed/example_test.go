package landed_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed"
)

// repository runs a script in a new repository, and returns its folder and the words that the script printed.
func repository(script string) (dir string, words []string) {
	dir, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Fatal(err)
	}
	setup := exec.Command("sh", "-ec", "git init -q -b main; git commit -q --allow-empty -m first\n"+script)
	setup.Dir = dir
	out, err := setup.Output()
	if err != nil {
		log.Fatal(err)
	}
	return dir, strings.Fields(string(out))
}

const squashedTopic = `
	git switch -qc topic; echo hello >file; git add file; git commit -qm work
	git switch -q main; git merge -q --squash topic >/dev/null; git commit -qm squash
`

func ExampleCheckBranch() {
	dir, _ := repository(squashedTopic)
	defer os.RemoveAll(dir)

	result, err := landed.CheckBranch(context.Background(), dir, "main", "topic")
	if errors.Is(err, landed.ErrNotRepository) {
		fmt.Println("there is no repository here")
		return
	}
	fmt.Printf("%s, since %s\n", result.Verdict, result.Proof.Meaning())

	confirm := exec.Command("sh", "-c", result.Confirm())
	confirm.Dir = dir
	fmt.Println("git agrees:", confirm.Run() == nil)
	// Output:
	// landed, since each of the branch's paths is the same at the witness as at the tip
	// git agrees: true
}

func ExampleCheck() {
	dir, ids := repository(squashedTopic + "git rev-parse main topic")
	defer os.RemoveAll(dir)
	base := ids[0]

	results, err := landed.Check(context.Background(), dir, base, ids[1:])
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(results[0].Verdict, results[0].Proof, results[0].Paths, results[0].Witness == base)
	// Output: landed paths [file] true
}

// A reviewer mended the branch's typo before the squash, so only the request's head has a proof of its own.
func ExampleJudge() {
	dir, ids := repository(`
		git switch -qc topic; echo helo >file; git add file; git commit -qm work
		git switch -qc request; echo hello >file; git commit -qam typo
		git switch -q main; git merge -q --squash request >/dev/null; git commit -qm squash
		git rev-parse main topic request`)
	defer os.RemoveAll(dir)

	results, err := landed.Judge(context.Background(), landed.Request{
		Dir:      dir,
		Bases:    []string{ids[0]},
		Tips:     []string{ids[1]},
		Carriers: []string{ids[2]},
	})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(results[0].Verdict, results[0].Proof, results[0].FromResult.Proof)
	// Output: changed-since carried paths
}
