// Package script runs the scripts in testdata/script against the real binary and real git.
// The README in that folder describes the commands that are defined here.
package script

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/gofrs/flock"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) { os.Exit(testrepo.Main(m)) }

func TestScripts(t *testing.T) {
	testrepo.Binary(t)
	testscript.Run(t, testscript.Params{
		Dir:                 filepath.Join(testrepo.ModuleRoot(), "testdata", "script"),
		Setup:               setUp,
		Cmds:                scriptCommands(),
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
	})
}

// A command is a line of a script. It ends the script with Fatalf if it fails.
type command func(s *script, args []string)

// A check is a command that a script may negate with "!". It returns why it does not hold.
type check func(s *script, args []string) error

func commands() map[string]command {
	return map[string]command{
		// Repositories and files: fixture_test.go and forge_test.go.
		"project":         (*script).project,
		"clone":           (*script).clone,
		"write":           (*script).write,
		"append":          (*script).append,
		"executable":      (*script).executable,
		"commit":          (*script).commit,
		"commit-line":     (*script).commitLine,
		"push":            (*script).push,
		"topic":           (*script).topic,
		"squash":          (*script).squash,
		"forge":           (*script).forge,
		"propose":         (*script).propose,
		"landed-long-ago": (*script).landedLongAgo,
		"ci-clone":        (*script).ciClone,
		"lock":            (*script).lock,
		"unlock":          (*script).unlock,
		"collect-garbage": (*script).collectGarbage,
		"lose-object":     (*script).loseObject,

		// The product: product_test.go.
		"session":    (*script).session,
		"edit-lease": (*script).editLease,
		"listed":     (*script).listed,
		"state":      (*script).state,
		"holds":      (*script).holds,
		"verdict":    (*script).verdict,
		"reaps":      (*script).reaps,

		// Claude Code: agent_test.go.
		"conversation": (*script).conversation,
		"claude-hook":  (*script).claudeHook,

		// Running programs: run_test.go.
		"exits":   (*script).exits,
		"refuses": (*script).refuses,
		"in":      (*script).in,
		"with":    (*script).with,
		"set":     (*script).set,
		"shim":    (*script).shim,
		"sleeper": (*script).sleeper,
		"end":     (*script).end,
		"require": (*script).require,

		// Comparing: check_test.go.
		"files":    (*script).files,
		"remember": (*script).remember,
	}
}

func checks() map[string]check {
	return map[string]check{
		"git":       program("git"),
		"shepherd":  program("shepherd"),
		"sh":        program("sh"),
		"json":      (*script).json,
		"says":      (*script).says,
		"prints":    (*script).prints,
		"content":   (*script).content,
		"equal":     (*script).equal,
		"branch":    (*script).branch,
		"unchanged": (*script).unchanged,
	}
}

// script is the state of one running script.
type script struct {
	*testscript.TestScript

	t testing.TB
	// output is what the current line prints, if that is not simply the output of its last program.
	output *testrepo.Result
	// lineEnv has the variables that "with" gives to the current line.
	lineEnv []string
	// shimDir holds the git that the product finds first, if the script has made one.
	shimDir string
	// commits counts the commit messages that were made up.
	commits int
	// remembered maps a line to what it printed.
	remembered map[string]string
	// sleepers maps a pid to the function that ends it.
	sleepers map[string]func()
	// locks maps a path to the lock that the script holds on it.
	locks map[string]*flock.Flock
}

type scriptKey struct{}

// longAgo is a date that no grace covers.
const longAgo = "2020-01-01T00:00:00Z"

// inherited are the variables that a script takes from the test.
var inherited = []string{"GIT_CONFIG_NOSYSTEM", "GIT_TERMINAL_PROMPT", "GIT_EDITOR", testrepo.DisabledRule}

func setUp(env *testscript.Env) error {
	for _, name := range inherited {
		env.Setenv(name, os.Getenv(name))
	}
	if err := copyGlobalConfig(env); err != nil {
		return err
	}
	env.Setenv("HOME", filepath.Join(env.WorkDir, ".home"))
	env.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(env.WorkDir))
	env.Setenv("TZ", "UTC")
	env.Setenv("module", testrepo.ModuleRoot())
	env.Setenv("long_ago", longAgo)
	host, err := os.Hostname()
	env.Setenv("host", host)
	t, _ := env.T().(testing.TB)
	env.Values[scriptKey{}] = &script{
		t:          t,
		remembered: map[string]string{},
		sleepers:   map[string]func(){},
		locks:      map[string]*flock.Flock{},
	}
	return err
}

// copyGlobalConfig gives a script a global git config of its own, since scripts run at once and may write to it.
func copyGlobalConfig(env *testscript.Env) error {
	config, err := os.ReadFile(os.Getenv("GIT_CONFIG_GLOBAL"))
	if err != nil {
		return err
	}
	own := filepath.Join(env.WorkDir, ".gitconfig")
	env.Setenv("GIT_CONFIG_GLOBAL", own)
	return os.WriteFile(own, config, 0o644)
}

// scriptCommands adapts the commands and checks to testscript.
func scriptCommands() map[string]func(*testscript.TestScript, bool, []string) {
	adapted := map[string]func(*testscript.TestScript, bool, []string){}
	add := func(name string) {
		adapted[name] = func(ts *testscript.TestScript, negated bool, args []string) {
			s, _ := ts.Value(scriptKey{}).(*script)
			s.TestScript = ts
			s.output = nil
			defer s.publishOutput()
			s.do(negated, append([]string{name}, args...))
		}
	}
	for name := range commands() {
		add(name)
	}
	for name := range checks() {
		add(name)
	}
	return adapted
}

// do carries out a line. A first word that is no command names a program.
func (s *script) do(negated bool, line []string) {
	s.need(line, 1, "COMMAND [ARG...]")
	name := line[0]
	args := line[1:]
	if run, found := commands()[name]; found {
		if negated {
			s.Fatalf("%s cannot be negated", name)
		}
		run(s, args)
		return
	}

	test, found := checks()[name]
	if !found {
		test = program(name)
	}
	err := test(s, args)
	switch {
	case err != nil && !negated:
		s.Fatalf("%v", err)
	case err == nil && negated:
		s.Fatalf("%s succeeded, but should not have", name)
	}
}

// publishOutput hands what the line printed to the stdout and stderr commands of later lines.
func (s *script) publishOutput() {
	if s.output != nil {
		_, _ = s.Stdout().Write([]byte(s.output.Stdout))
		_, _ = s.Stderr().Write([]byte(s.output.Stderr))
	}
}

func (s *script) need(args []string, atLeast int, usage string) {
	if len(args) < atLeast {
		s.Fatalf("too few arguments; want %s", usage)
	}
}

// Helper, Cleanup and Skipf make a script a testrepo.Skipper.

func (s *script) Helper()          {}
func (s *script) Cleanup(f func()) { s.Defer(f) }

func (s *script) Skipf(format string, args ...any) { s.t.Skipf(format, args...) }

// cutFlag takes a flag off the front of the arguments.
func cutFlag(args []string, flag string) (rest []string, found bool) {
	if len(args) > 0 && args[0] == flag {
		return args[1:], true
	}
	return args, false
}
