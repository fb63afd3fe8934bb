package landed_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"

	"github.com/gitshepherd/git-shepherd/landed"
)

func ExampleCheck() {
	dir, _ := os.MkdirTemp("", "example")
	defer os.RemoveAll(dir)
	setup := exec.Command("sh", "-ec", `
		git init -q -b main; git commit -q --allow-empty -m first
		git switch -qc topic; echo hello >file; git add file; git commit -qm work
		git switch -q main; git merge -q --squash topic >/dev/null; git commit -qm squash
		git rev-parse main topic`)
	setup.Dir = dir
	out, _ := setup.Output()
	base, tip, _ := strings.Cut(strings.TrimSpace(string(out)), "\n")

	results, err := landed.Check(context.Background(), dir, base, []string{tip})
	if err != nil {
		log.Print(err)
		return
	}
	fmt.Println(results[0].Verdict, results[0].Proof, results[0].Paths, results[0].Witness == base)
	// Output: landed paths [file] true
}
