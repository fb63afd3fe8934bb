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
	"strings"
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
