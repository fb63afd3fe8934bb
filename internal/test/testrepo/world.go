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
	"syscall"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/test/schema"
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
	if err := makeScratch(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 1
	}
	defer os.RemoveAll(scratch)
	isolateEnvironment()
	return m.Run()
}

func makeScratch() error {
	dir, err := os.MkdirTemp("", "shepherd-test-")
	if err != nil {
		return err
	}
	scratch, err = filepath.EvalSymlinks(dir)
	if err != nil {
		return err
	}
	// Some tests run commands as another user.
	if err := os.Chmod(scratch, 0o755); err != nil {
		return err
	}
	return errors.Join(
		os.WriteFile(filepath.Join(scratch, "gitconfig"), []byte(globalConfig), 0o644),
		os.WriteFile(anyOwnerConfig(), []byte(globalConfig+"[safe]\n\tdirectory = *\n"), 0o644),
	)
}

// anyOwnerConfig is a global config that lets git work in another user's repository.
func anyOwnerConfig() string { return filepath.Join(scratch, "gitconfig-any-owner") }

// usersVariables are the prefixes of the variables that would let the user's own set-up into a test.
var usersVariables = []string{
	"GIT_", "GITHUB_", "HERDR_", "HERDERP_", "TMUX", "CLAUDE", "CODEX", "XDG_", "PRE_COMMIT", "NO_COLOR",
}

func isolateEnvironment() {
	buildEnv = os.Environ()
	for _, entry := range buildEnv {
		name, _, _ := strings.Cut(entry, "=")
		if slices.ContainsFunc(usersVariables, func(prefix string) bool { return strings.HasPrefix(name, prefix) }) {
			os.Unsetenv(name)
		}
	}
	os.Setenv("HOME", filepath.Join(scratch, "home"))
	os.Setenv("PATH", filepath.Join(scratch, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	// Without this, tmux would mean the server that the user works in.
	os.Setenv("TMUX_TMPDIR", scratch)
	os.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(scratch, "gitconfig"))
	os.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	os.Setenv("GIT_TERMINAL_PROMPT", "0")
	os.Setenv("GIT_EDITOR", "true")
	os.Setenv("GIT_CEILING_DIRECTORIES", scratch)
}

// WriteScript writes an executable shell script.
func WriteScript(t T, path, script string) {
	t.Helper()
	// A process that another test forks now would inherit the open file, and running the file would fail as busy.
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	err := errors.Join(
		os.MkdirAll(filepath.Dir(path), 0o777),
		os.WriteFile(path, []byte("#!/bin/sh\n"+script), 0o755),
		os.Chmod(path, 0o755), // it may have existed
	)
	if err != nil {
		t.Fatalf("%v", err)
	}
}

// TempDir makes a folder that goes when the test ends. Its path has no symlinks.
func TempDir(t T) string {
	t.Helper()
	if scratch == "" {
		t.Fatalf("call testrepo.Main from TestMain")
	}
	dir, err := os.MkdirTemp(scratch, "t")
	if err == nil {
		err = os.Chmod(dir, 0o755)
	}
	if err != nil {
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
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	cmd.WaitDelay = 10 * time.Second
	err := cmd.Run()
	if cmd.ProcessState == nil {
		t.Fatalf("%v: %v", cmd.Args, err)
	}
	if err := schema.Check(stdout.String()); err != nil {
		t.Fatalf("%v: %v", cmd.Args, err)
	}
	return Result{Stdout: stdout.String(), Stderr: stderr.String(), Code: cmd.ProcessState.ExitCode()}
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
