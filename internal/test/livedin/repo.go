package main

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"strings"
)

// longAgo dates what the staging writes, so that nothing looks freshly made.
const longAgo = "1700000000 +0000"

// repo is the folder of a repository.
type repo string

// command prepares a program that sees none of the user's git settings.
func (r repo) command(program string, args ...string) *exec.Cmd {
	cmd := exec.Command(program, args...)
	cmd.Dir = string(r)
	cmd.Env = append(os.Environ(),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_LITERAL_PATHSPECS=1",
		"GIT_COMMITTER_NAME=livedin", "GIT_COMMITTER_EMAIL=livedin@example.com")
	return cmd
}

// feed runs git with the given input, and returns what it printed.
func (r repo) feed(input string, args ...string) (string, error) {
	cmd := r.command("git", args...)
	cmd.Env = append(cmd.Env, "GIT_COMMITTER_DATE="+longAgo)
	cmd.Stdin = strings.NewReader(input)
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("git %s: %w: %s", args[0], err, bytes.TrimSpace(complaint.Bytes()))
	}
	return string(out), nil
}

// git runs git, and returns what it printed without the last newline.
func (r repo) git(args ...string) (string, error) {
	out, err := r.feed("", args...)
	return strings.TrimSuffix(out, "\n"), err
}

// succeeds answers the questions that git answers with its exit code.
func (r repo) succeeds(args ...string) bool {
	_, err := r.git(args...)
	return err == nil
}

// runAll runs git commands in turn, until one fails.
func (r repo) runAll(commands ...[]string) error {
	for _, args := range commands {
		if _, err := r.git(args...); err != nil {
			return err
		}
	}
	return nil
}

// changedPaths lists the files that differ between two commits or trees.
func (r repo) changedPaths(revisions ...string) ([]string, error) {
	out, err := r.git(append([]string{"diff", "--name-only", "--no-renames", "-z"}, revisions...)...)
	return records(out, "\x00"), err
}

// branchTips maps each local branch to its commit.
func (r repo) branchTips() (map[string]string, error) {
	out, err := r.git("for-each-ref", "--format=%(refname:lstrip=2) %(objectname)", "refs/heads")
	tips := map[string]string{}
	for _, line := range records(out, "\n") {
		name, tip, _ := strings.Cut(line, " ")
		tips[name] = tip
	}
	return tips, err
}

// records splits git's output, in which the last separator is optional.
func records(out, separator string) []string {
	if out == "" {
		return nil
	}
	return strings.Split(strings.TrimSuffix(out, separator), separator)
}
