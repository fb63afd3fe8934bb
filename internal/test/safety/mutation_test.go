package safety

import (
	"encoding/json"
	"flag"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var mutate = flag.Bool("mutate", false, "disable each safety rule in turn, and see that a test fails")

// rule is a piece of the product that keeps work safe.
type rule struct {
	name string
	// code stands once in file. The rule is disabled by putting mutant in place of the part in «».
	file, code, mutant string
	// guard is the package and the -run pattern of a test that must then fail.
	guard string
}

// switchable is added to each package, so that one build serves for every rule.
const switchable = `package %s

import "os"

func either[T any](rule string, original, mutant T) T {
	if os.Getenv("SHEPHERD_TEST_DISABLED_RULE") == rule {
		return mutant
	}
	return original
}
`

// overlay writes the product with a switch on every rule, for go's -overlay flag.
func overlay(t *testing.T, root *testrepo.Repo) string {
	sources := map[string]string{}
	for _, rule := range rules {
		if sources[rule.file] == "" {
			sources[rule.file] = root.Read(rule.file)
			dir := filepath.Dir(rule.file)
			sources[dir+"/either.go"] = fmt.Sprintf(switchable, filepath.Base(dir))
		}
		plain := strings.NewReplacer("«", "", "»", "").Replace(rule.code)
		if n := strings.Count(sources[rule.file], plain); n != 1 {
			t.Errorf("%s: %s has %q %d times; bring the rule up to date", rule.name, rule.file, plain, n)
		}
		switched := strings.NewReplacer("«", fmt.Sprintf("either(%q, ", rule.name), "»", ", "+rule.mutant+")").Replace(rule.code)
		sources[rule.file] = strings.Replace(sources[rule.file], plain, switched, 1)
	}
	out, replace := root.At(testrepo.TempDir(t)), map[string]string{}
	for file, source := range sources {
		out.Write(file, source)
		replace[root.Path(file)] = out.Path(file)
	}
	index, err := json.Marshal(struct{ Replace map[string]string }{replace})
	is.New(t).NoErr(err)
	out.Write("overlay.json", string(index))
	return out.Path("overlay.json")
}

func TestEveryRuleIsGuarded(t *testing.T) {
	if !*mutate {
		t.Skip("pass -mutate to disable each safety rule in turn")
	}
	dir, err := filepath.Abs("../../..")
	is.New(t).NoErr(err)
	root := &testrepo.Repo{T: t, Dir: dir}
	flags := "GOFLAGS=-overlay=" + overlay(t, root)
	if t.Failed() {
		return
	}
	built := testrepo.TempDir(t)
	for _, args := range [][]string{{"build", "-o", built, "."}, {"test", "-c", "-vet=off", "-o", built, "./internal/test/e2e", "./internal/test/safety", "./landed", "./ledger", "./sweep"}} {
		cmd := root.Command("go", args...)
		cmd.Env = append(testrepo.BuildEnv(), flags)
		if result := testrepo.Run(t, cmd); result.Code != 0 {
			t.Fatal(result)
		}
	}
	run := func(t *testing.T, guard, disabled string) testrepo.Result {
		pkg, pattern, _ := strings.Cut(guard, " ")
		cmd := root.At(root.Path(pkg)).Command(filepath.Join(built, filepath.Base(pkg)+".test"), "-test.failfast", "-test.run", pattern)
		cmd.Env = append(testrepo.BuildEnv(), "SHEPHERD_TEST_BINARY="+filepath.Join(built, "git-shepherd"), "SHEPHERD_TEST_DISABLED_RULE="+disabled)
		return testrepo.Run(t, cmd)
	}
	if result := run(t, "internal/test/e2e Expiry", "none"); result.Code != 0 {
		t.Fatalf("the switches alone break the product: %s", result)
	}
	for _, rule := range rules {
		t.Run(rule.name, func(t *testing.T) {
			t.Parallel()
			if result := run(t, rule.guard, rule.name); !strings.Contains(result.Stdout, "--- FAIL") {
				t.Errorf("no test failed without the rule: %s", result)
			}
		})
	}
}
