// Package testrepo gives tests real repositories and the real binary, isolated
// from the user's own config and home. Only tests import it.
package testrepo

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"
)

// T is the part of testing.TB that is needed here, which rapid.T has too.
type T interface {
	Helper()
	Fatalf(format string, args ...any)
	Cleanup(func())
}

var scratch string

const globalConfig = `[user]
	name = Test
	email = test@example.invalid
[init]
	defaultBranch = main
	templateDir =
[protocol "file"]
	allow = always
[gc]
	auto = 0
[maintenance]
	auto = false
[core]
	fsync = none
`

// Main isolates the test process, runs its tests, and returns the exit code.
func Main(m interface{ Run() int }) int {
	dir, err := os.MkdirTemp("", "shepherd-test-")
	if err == nil {
		scratch, err = filepath.EvalSymlinks(dir)
	}
	if err == nil {
		err = os.WriteFile(filepath.Join(scratch, "gitconfig"), []byte(globalConfig), 0o644)
	}
	if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(dir)
	buildEnv = os.Environ()
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		for _, prefix := range []string{"GIT_", "GITHUB_", "HERDR_", "HERDERP_", "CLAUDE", "CODEX", "XDG_", "PRE_COMMIT", "NO_COLOR"} {
			if strings.HasPrefix(name, prefix) {
				os.Unsetenv(name)
			}
		}
	}
	for name, value := range map[string]string{
		"HOME": filepath.Join(scratch, "home"), "GIT_CONFIG_GLOBAL": filepath.Join(scratch, "gitconfig"), "GIT_CONFIG_NOSYSTEM": "1",
		"GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true", "GIT_CEILING_DIRECTORIES": scratch,
		"PATH": filepath.Join(scratch, "bin") + string(os.PathListSeparator) + os.Getenv("PATH"),
	} {
		os.Setenv(name, value)
	}
	return m.Run()
}

var buildEnv []string

// BuildEnv is the environment from before Main, which still has the user's Go caches.
func BuildEnv() []string { return slices.Clone(buildEnv) }

// ModuleRoot returns the project's top folder: the nearest one above the test's own that has go.mod.
func ModuleRoot() string {
	dir := startDir
	for {
		_, err := os.Stat(filepath.Join(dir, "go.mod"))
		if err == nil || dir == filepath.Dir(dir) {
			return dir
		}
		dir = filepath.Dir(dir)
	}
}

// startDir is read before any test can change the working directory.
var startDir, _ = os.Getwd()

var build = sync.OnceValues(func() (string, error) {
	binary := filepath.Join(scratch, "bin", "git-shepherd")
	if given := os.Getenv("SHEPHERD_TEST_BINARY"); given != "" {
		return binary, errors.Join(os.MkdirAll(filepath.Dir(binary), 0o755), os.Symlink(given, binary))
	}
	args := []string{"build", "-ldflags=-s -w", "-o", binary}
	if RaceEnabled {
		args = append(args, "-race")
	}
	cmd := exec.Command("go", append(args, ".")...)
	cmd.Dir, cmd.Env = ModuleRoot(), buildEnv
	if out, err := cmd.CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return binary, nil
})

// Binary builds git-shepherd once, or takes SHEPHERD_TEST_BINARY, into a folder that is on PATH.
func Binary(t T) string {
	t.Helper()
	binary, err := build()
	if err != nil {
		t.Fatalf("build git-shepherd: %v", err)
	}
	return binary
}

// Skipper is a T that can skip.
type Skipper interface {
	T
	Skipf(format string, args ...any)
}

// Missing skips a test that lacks something, unless SHEPHERD_TEST_NO_SKIP is set, as it is in CI.
func Missing(t Skipper, format string, args ...any) {
	t.Helper()
	if os.Getenv("SHEPHERD_TEST_NO_SKIP") != "" {
		t.Fatalf(format, args...)
	}
	t.Skipf(format, args...)
}

// Shared returns a path in the folder of shared material beside the checkout.
func Shared(t Skipper, parts ...string) string {
	t.Helper()
	path := filepath.Join(append([]string{ModuleRoot(), "..", "shared"}, parts...)...)
	if _, err := os.Stat(path); err != nil {
		Missing(t, "this test needs %s", path)
	}
	return path
}

// TempDir makes a folder that goes when the test ends. Its path has no symlinks.
func TempDir(t T) string {
	t.Helper()
	if scratch == "" {
		t.Fatalf("call testrepo.Main from TestMain")
	}
	dir, err := os.MkdirTemp(scratch, "t")
	if err = errors.Join(err, os.Chmod(dir, 0o755)); err != nil {
		t.Fatalf("%v", err)
	}
	t.Cleanup(func() { os.RemoveAll(dir) })
	return dir
}

// Result is how a command ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

func (r Result) String() string { return fmt.Sprintf("exit %d\n%s%s", r.Code, r.Stdout, r.Stderr) }

// Run runs a prepared command to its end.
func Run(t T, cmd *exec.Cmd) Result {
	t.Helper()
	var stdout, stderr bytes.Buffer
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &stdout, &stderr, 10*time.Second
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatalf("%v: %v", cmd.Args, err)
	}
	return Result{stdout.String(), stderr.String(), cmd.ProcessState.ExitCode()}
}

// JSON runs git-shepherd with --json, and decodes what it prints. Exit code 1 is an answer too.
func JSON[Document any](r *Repo, args ...string) Document {
	r.T.Helper()
	var document Document
	result := r.Try(append([]string{args[0], "--json"}, args[1:]...)...)
	if err := json.Unmarshal([]byte(result.Stdout), &document); err != nil || result.Code > 1 {
		r.T.Fatalf("git shepherd %v: %v\n%s", args, err, result)
	}
	return document
}

// Eventually waits for a condition that another process brings about.
func Eventually(t T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("gave up waiting until %s", what)
		}
	}
}

// NewerGit returns the folder of a git that has reftable, for when the one on PATH is too old.
func NewerGit(t Skipper) string {
	t.Helper()
	dir := os.Getenv("SHEPHERD_TEST_NEWER_GIT")
	if dir == "" {
		Missing(t, "this test needs git 2.45 or later: put it on PATH, or name its folder in SHEPHERD_TEST_NEWER_GIT")
	}
	return dir
}
