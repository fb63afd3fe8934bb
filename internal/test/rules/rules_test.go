// Package rules checks the tests themselves: it disables each safety rule of the product in turn,
// and sees that a test fails.
//
// A rule is marked in the product by a comment on the line above a condition:
//
//	//safety:false changes hold it
//	if len(status.Changed) > 0 {
//
// Forcing the condition to the given value disables the rule. The condition is that of an if, a for
// or a case, or the first value of an assignment or a return. The table in guards_test.go names the
// test that must then fail. Run it all, or one rule, with:
//
//	go test ./internal/test/rules -mutate -timeout 30m
//	go test ./internal/test/rules -mutate -run Guarded/changes_hold_it
package rules

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var mutate = flag.Bool("mutate", false, "disable each safety rule in turn, and see that a test fails")

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

func markedSources(t *testing.T) []source {
	if !*mutate {
		t.Skip("pass -mutate to disable each safety rule in turn")
	}
	sources, err := findMarkers(testrepo.ModuleRoot())
	if err != nil {
		t.Fatal(err)
	}
	return sources
}

func TestMarkersAndGuardsAgree(t *testing.T) {
	marked := map[string]bool{}
	for _, source := range markedSources(t) {
		for _, marker := range source.markers {
			marked[marker.rule] = true
			if _, found := guards[marker.rule]; !found {
				t.Errorf("%s: no test is named for the rule %q", source.path, marker.rule)
			}
		}
	}
	for rule := range guards {
		if !marked[rule] {
			t.Errorf("the rule %q is marked nowhere", rule)
		}
	}
}

func TestEveryRuleIsGuarded(t *testing.T) {
	product := newSwitchedProduct(t, markedSources(t))
	if result := product.run(t, script("trash_expires_only_what_is_proved"), "none"); result.Code != 0 {
		t.Fatalf("the switches alone break the product: %s", result)
	}
	for _, rule := range slices.Sorted(maps.Keys(guards)) {
		t.Run(rule, func(t *testing.T) {
			t.Parallel()
			result := product.run(t, guards[rule], rule)
			if !strings.Contains(result.Stdout, "--- FAIL") {
				t.Errorf("%s did not fail without the rule: %s", guards[rule].pattern, result)
			}
		})
	}
}

// guard is a test that fails when a rule is disabled.
type guard struct {
	pkg     string
	pattern string
}

// script names files in testdata/script by a regular expression.
func script(name string) guard { return test("internal/test/script", "Scripts/^("+name+")$") }

func test(pkg, pattern string) guard { return guard{pkg: pkg, pattern: pattern} }

// run runs a guard with one rule disabled.
func (p *switchedProduct) run(t *testing.T, g guard, rule string) testrepo.Result {
	module := &testrepo.Repo{T: t, Dir: filepath.Join(testrepo.ModuleRoot(), g.pkg)}
	cmd := module.Command(p.testBinary(t, g.pkg), "-test.failfast", "-test.run", g.pattern)
	cmd.Env = append(testrepo.BuildEnv(),
		"SHEPHERD_TEST_SLOW=1", "SHEPHERD_TEST_BINARY="+p.binary, testrepo.DisabledRule+"="+rule)
	return testrepo.Run(t, cmd)
}
