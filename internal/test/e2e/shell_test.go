package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const bashCompletion = "/usr/share/bash-completion/bash_completion"

// realShells says how to start each shell bare, and what its start-up file would hold.
var realShells = map[string]struct {
	args                       []string
	ownGit, load, prompt, last string
}{
	"bash": {[]string{"--norc"}, `git() { echo own >>"$LOG"; command git "$@"; }`, `eval "$(git-shepherd shell-init bash)"`, "source " + bashCompletion + "; PS1='ready''> '", "$?"},
	"zsh":  {[]string{"-f"}, `git() { echo own >>"$LOG"; command git "$@"; }`, `eval "$(git-shepherd shell-init zsh)"`, "autoload compinit; compinit -uD; PS1='ready''> '", "$?"},
	"fish": {nil, `function git; echo own >>"$LOG"; command git $argv; end`, "git-shepherd shell-init fish | source", "set fish_autosuggestion_enabled 0; function fish_prompt; echo 'ready''> '; end", "$status"},
}

// forShell gives fish a home in which it does not start to index the man pages.
func forShell(t *testing.T, name string, r *testrepo.Repo) *testrepo.Repo {
	needProgram(t, name)
	testrepo.Binary(t)
	home := r.At(testrepo.TempDir(t))
	home.Write(".local/share/fish/generated_completions/none", "", ".cache/fish/generated_completions/none", "")
	return r.With("HOME="+home.Dir, "LOG="+home.Path("log"), "TMPDIR="+home.Dir)
}

func TestShellsFollowStartAndSwitch(t *testing.T) {
	t.Parallel()
	for name, shell := range realShells {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), forShell(t, name, testrepo.New(t))
			r.Git("config", "shepherd.worktreeRoot", "../it's $(touch oops) `a b`")
			script := strings.Join([]string{
				shell.ownGit, shell.load, shell.load,
				"git shepherd start one >/dev/null; pwd; echo $GIT_SHEPHERD_PORT",
				"git-shepherd switch main; pwd; echo \"[$GIT_SHEPHERD_PORT]\"",
				"git -c a.b=c shepherd switch one; pwd",
				"git-shepherd start two -- git shepherd start inner >/dev/null; pwd", // a child's start moves nobody
				"git shepherd switch nothing; echo " + shell.last,
				`git rev-parse --is-inside-work-tree; sort -u "$LOG"; ls "$TMPDIR"`,
			}, "\n")
			result := testrepo.Run(t, r.Command(name, append(shell.args, "-c", script)...))
			one := testrepo.JSON[report.Path](r, "path", "one")
			port := r.Shepherd("exec", "one", "--", "printenv", "GIT_SHEPHERD_PORT")
			is.Equal(strings.Split(result.Stdout, "\n"), []string{one.Worktree, port, r.Dir, "[]", one.Worktree, one.Worktree, "2", "true", "own", "log", ""})
			is.True(!exists(r.Path("oops")))
		})
	}
}

func TestAnExportedGitFunctionStillWorksInScripts(t *testing.T) {
	t.Parallel()
	r, bash := forShell(t, "bash", testrepo.New(t)), realShells["bash"]
	script := bash.ownGit + "; export -f git; " + bash.load + `; bash -c 'git shepherd path main'; sort -u "$LOG"`
	is.New(t).Equal(testrepo.Run(t, r.Command("bash", "-c", script)).Stdout, r.Dir+"\nown\n")
}

func TestCompletionKnowsHostsAndTrashedItems(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r = r.With("HERDERP_HOSTS_PATH=" + r.Path(".git/hosts.json"))
	r.Shepherd("host", "add", "box", "me@box.example")
	r.Git("branch", "spent")
	r.Shepherd("discard", "spent")
	is.Equal(r.Shepherd("complete", "host", "check", "b"), "box\tme@box.example")
	is.True(strings.HasPrefix(r.Shepherd("complete", "undo", "--only", "sp"), "spent\t"))
}

func TestShellsCompleteBothSpellings(t *testing.T) {
	t.Parallel()
	for name, shell := range realShells {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			is, r := is.New(t), forShell(t, name, testrepo.New(t))
			if _, err := os.Stat(bashCompletion); err != nil && name == "bash" {
				testrepo.Missing(t, "this test needs bash-completion")
			}
			one := openWorkplace(r, "fix-login")
			r.Git("branch", "odd$(>oops)")
			r.Git("branch", "topic/x")
			c := openConsole(t, r, 120, 30, name, shell.args...)
			c.press(shell.prompt + "; " + shell.load + "\r").shows("ready>")
			for _, program := range []string{"git shepherd", "git-shepherd"} {
				for typed, want := range map[string]string{
					"disc": "discard", "hooks unin": "hooks uninstall", "reap --dry": "reap --dry-run", "switch fix": "switch fix-login",
					"why topi": "why topic/x", "list --base=origin/m": "list --base=origin/main", "adopt READ": "adopt README",
					"start --agent cod": "start --agent codex",
				} {
					c.press(program + " " + typed + "\t").shows("ready> " + program + " " + want)
					c.press("\x15\x0c").lacks(want)
				}
			}
			c.press("git shepherd why odd\t").shows("oops").press("\r").shows("odd$(>oops): grace")
			is.True(!exists(r.Path("oops")))

			c.press("git shepherd switch; pwd\r").shows("Switch to:", "fix-login", "main")
			c.press("logi").lacks("  main").press("\r").lacks("Switch to:").shows(one.Dir)
		})
	}
}

func TestSwitchAndPathWithoutTheIntegration(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	w := openWorkplace(r, "task")
	is.Equal(r.Shepherd("path", "task"), w.Dir)
	is.Equal(w.Shepherd("path"), w.Dir)
	is.Equal(w.Shepherd("path", "main"), r.Dir)
	result := r.Try("switch", w.branch)
	is.Equal(result.Stdout, w.Dir+"\n")
	is.True(strings.Contains(result.Stderr, "shell-init"))

	r.Git("branch", "bare")
	wantRefusal(t, r.Try("switch"), "needs a terminal")
	wantRefusal(t, r.Try("path", "bare"), "start --branch bare")
	wantRefusal(t, r.Try("shell-init", "csh"), "bash, zsh, fish")
	is.NoErr(os.RemoveAll(w.Dir))
	wantRefusal(t, r.Try("path", "task"), "missing")
}

func TestPathsAndJSONSendNoEscapesToATerminal(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	r.Git("config", "shepherd.worktreeRoot", "../odd\x1b[5m\u009b")
	openWorkplace(r, "task")
	for _, args := range []string{"switch task", "path task", "path task --json"} {
		c := openConsole(t, r, 200, 24, testrepo.Binary(t), strings.Fields(args)...).shows(`[5m\u009b`)
		is.True(!strings.Contains(c.sent(), "\x1b[5m") && !strings.Contains(c.sent(), "\u009b"))
	}
}

func TestExecRunsInWorktreesAndLeavesLeasesAlone(t *testing.T) {
	t.Parallel()
	is, r := is.New(t), testrepo.New(t)
	a, b := openWorkplace(r, "a"), openWorkplace(r, "b")
	leases := r.Git("for-each-ref", "refs/shepherd", "refs/notes")
	is.Equal(r.Shepherd("exec", "a", "--", "printf", "%s|", "$HOME *", "--all"), "$HOME *|--all|")
	is.Equal(b.Try("exec", "--", "sh", "-c", "exit 7").Code, 7)

	a.Write("broken", "")
	result := r.Try("exec", "--all", "--", "sh", "-c", "echo $GIT_SHEPHERD_SESSION >ran; test ! -e broken")
	is.Equal(result.Code, 1)
	is.Equal(a.Read("ran")+b.Read("ran"), a.id+"\n"+b.id+"\n") // one failure does not stop the rest
	is.True(strings.Contains(result.Stderr, "failed in 1 of 2: "+a.id))
	is.Equal(r.Git("for-each-ref", "refs/shepherd", "refs/notes"), leases)

	wantRefusal(t, r.Try("exec", "--all"), "after --")
	wantRefusal(t, r.Try("exec", "--all", "a", "--", "true"), "one or the other")
	wantRefusal(t, r.Try("exec", "a", "--", "no-such-program"), "not on PATH")
}
