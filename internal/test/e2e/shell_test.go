package e2e

import (
	"slices"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const bashCompletion = "/usr/share/bash-completion/bash_completion"

// shell says how to start a real shell bare, and what its start-up file would hold.
type shell struct {
	args []string
	// ownGit is a user's own git function, which the integration must keep.
	ownGit string
	load   string
	// prompt turns completion on. Its quotes keep the echo of the line from looking like the prompt.
	prompt string
	status string
}

var realShells = map[string]shell{
	"bash": {
		args:   []string{"--norc"},
		ownGit: `git() { echo own >>"$LOG"; command git "$@"; }`,
		load:   `eval "$(git-shepherd shell-init bash)"`,
		prompt: "source " + bashCompletion + "; PS1='ready''> '",
		status: "$?",
	},
	"zsh": {
		args:   []string{"-f"},
		ownGit: `git() { echo own >>"$LOG"; command git "$@"; }`,
		load:   `eval "$(git-shepherd shell-init zsh)"`,
		prompt: "autoload compinit; compinit -uD; PS1='ready''> '",
		status: "$?",
	},
	"fish": {
		ownGit: `function git; echo own >>"$LOG"; command git $argv; end`,
		load:   "git-shepherd shell-init fish | source",
		prompt: "set fish_autosuggestion_enabled 0; function fish_prompt; echo 'ready''> '; end",
		status: "$status",
	},
}

// repoForShell has a home in which fish does not start to index the man pages.
func repoForShell(t *testing.T, name string) *testrepo.Repo {
	testrepo.NeedProgram(t, name)
	testrepo.Binary(t)
	r := testrepo.New(t)
	home := r.At(testrepo.TempDir(t))
	home.Write(".local/share/fish/generated_completions/none", "", ".cache/fish/generated_completions/none", "")
	return r.With("HOME="+home.Dir, "LOG="+home.Path("log"), "TMPDIR="+home.Dir)
}

func TestShellsFollowStartAndSwitch(t *testing.T) {
	t.Parallel()
	for name, shell := range realShells {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is := is.New(t)
			r := repoForShell(t, name)
			r.Git("config", "shepherd.worktreeRoot", "../it's $(touch oops) `a b`")
			script := strings.Join([]string{
				shell.ownGit, shell.load, shell.load,
				"git shepherd start one >/dev/null; pwd; echo $GIT_SHEPHERD_PORT",
				`git-shepherd switch main; pwd; echo "[$GIT_SHEPHERD_PORT]"`,
				"git -c a.b=c shepherd switch one; pwd",
				"git-shepherd start two -- git shepherd start inner >/dev/null; pwd", // a child's start moves nobody
				"git shepherd switch nothing; echo " + shell.status,
				`git rev-parse --is-inside-work-tree; sort -u "$LOG"; ls "$TMPDIR"`,
			}, "\n")

			result := testrepo.Run(t, r.Command(name, slices.Concat(shell.args, []string{"-c", script})...))
			one := testrepo.JSON[report.Path](r, "path", "one").Worktree
			port := r.Shepherd("exec", "one", "--", "printenv", "GIT_SHEPHERD_PORT")
			want := []string{one, port, r.Dir, "[]", one, one, "2", "true", "own", "log", ""}
			is.Equal(strings.Split(result.Stdout, "\n"), want)
			is.True(!exists(r.Path("oops")))
		})
	}
}

func TestShellsCompleteBothSpellings(t *testing.T) {
	t.Parallel()
	completions := map[string]string{
		"disc":                 "discard",
		"hooks unin":           "hooks uninstall",
		"reap --dry":           "reap --dry-run",
		"switch fix":           "switch fix-login",
		"why topi":             "why topic/x",
		"list --base=origin/m": "list --base=origin/main",
		"adopt READ":           "adopt README",
		"start --agent cod":    "start --agent codex",
	}
	const clearLineAndScreen = "\x15\x0c"
	for name, shell := range realShells {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := repoForShell(t, name)
			if name == "bash" && !exists(bashCompletion) {
				testrepo.Missing(t, "this test needs bash-completion")
			}
			login := startTask(r, "fix-login")
			r.Git("branch", "odd$(>oops)")
			r.Git("branch", "topic/x")
			c := openConsole(t, r, 120, 30, name, shell.args...)
			c.press(shell.prompt + "; " + shell.load + "\r").shows("ready>")

			for _, program := range []string{"git shepherd", "git-shepherd"} {
				for typed, want := range completions {
					c.press(program + " " + typed + "\t").shows("ready> " + program + " " + want)
					c.press(clearLineAndScreen).lacks(want)
				}
			}
			c.press("git shepherd why odd\t").shows("oops").press("\r").shows("odd$(>oops): grace")
			is.New(t).True(!exists(r.Path("oops")))

			c.press("git shepherd switch; pwd\r").shows("Switch to:", "fix-login", "main")
			c.press("logi").lacks("  main").press("\r").lacks("Switch to:").shows(login.Dir)
		})
	}
}
