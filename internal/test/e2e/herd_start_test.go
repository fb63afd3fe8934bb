package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/herdrtest"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

const (
	herdPNG = "\x89PNG\r\n\x1a\nfirst"
	herdGIF = "GIF89a second"
)

func (h *herd) file(name, content string) string {
	h.At(h.herdr.Home).Write(name, content)
	return filepath.Join(h.herdr.Home, name)
}

func TestStartGivesAnAgentItsTask(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		m := member{
			h: h,
			AgentSession: testrepo.JSON[report.AgentSession](
				h.Repo,
				"start",
				"--agent",
				"claude",
				"--model",
				"opus",
				"--prompt-file",
				h.file("task.md", "\uFEFFFix the Login bug!\r\n\r\nIt's $(urgent).\r\n"),
				"--issue",
				"#7: it fails",
				"--image",
				h.file("a shot.txt", herdPNG),
				"--role",
				"operator",
				"--",
				"--add-dir",
				"a b",
			),
		}

		h.is.Equal(m.Name, "login-bug-urgent")
		image := filepath.Join(m.Worktree, ".shepherd-uploads", m.ID, "image-1.png")
		h.is.Equal(
			m.got("message"),
			[]string{"Fix the Login bug!\n\nIt's $(urgent).\n\nThe issue: #7: it fails\n\n@\"" + image + `"`},
		)
		h.is.Equal(h.At("/").Read(image), herdPNG)
		h.is.Equal(m.tree().Git("status", "--porcelain"), "")
		args, env := m.lastStart()
		h.is.Equal(args, "--session-id "+m.Agent.Conversation+" --permission-mode manual --model opus --add-dir a b")
		h.is.Equal(
			[]string{env["PWD"], env["GIT_SHEPHERD_ROLE"], env["TMPDIR"]},
			[]string{m.Worktree, "operator", env["GIT_SHEPHERD_TMP"]},
		)
		temp, err := os.Stat(env["TMPDIR"])
		h.is.NoErr(err)
		h.is.Equal(temp.Mode().Perm(), os.FileMode(0o700))
		h.is.True(!strings.Contains(h.Git("log", "-p", "--glob=refs/shepherd"), "it fails")) // the task is private
	})
}

func TestStartOtherAgents(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		all := h.startAll(
			[]string{"codex", "!ls", "--agent", "codex"},
			[]string{"gemini", "two\nlines", "--agent", "gemini"},
			[]string{"cursor", "[work] at once", "--agent", "cursor"},
			[]string{"loose", "go", "--", "--dangerously-skip-permissions"},
		)
		codex := all[0]
		gemini := all[1]
		cursor := all[2]
		loose := all[3]

		h.is.Equal(codex.got("message"), []string{"Message: !ls"})
		rollouts, _ := filepath.Glob(
			filepath.Join(h.herdr.Home, ".codex/sessions/*/*/*/rollout-"+codex.Agent.Conversation+".jsonl"),
		)
		h.is.Equal(len(rollouts), 1)
		h.is.True(strings.Contains(gemini.got("message")[0], "task.md"))
		h.is.Equal(gemini.tree().Read(".shepherd-uploads/"+gemini.ID+"/task.md"), "two\nlines \n")
		h.says(1, herdArgs("reply gemini hello"), "does not recognise")
		h.says(0, herdArgs("halt"), "cursor: halted", "Halted 1.")
		h.is.Equal(len(cursor.got("interrupt")), 1)
		h.says(2, herdArgs("resume cursor --force"), "conversation is not known")
		h.is.Equal(cursor.pane().Agent, "cursor") // and so it was not ended
		args, _ := loose.lastStart()
		h.is.True(!strings.Contains(args, "--permission-mode"))
	})
}

func TestStartHereUsesTheMainCheckout(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		m := h.start("boss", "watch them", "--here", "--image", h.file("a.png", herdPNG))
		h.is.Equal([]string{m.Branch, m.Worktree}, []string{"", h.Dir})
		h.is.Equal(h.Git("status", "--porcelain"), "")
		h.is.Equal(m.listed("--grace", "0").State, "live")

		h.Write("mine.txt", "not the agent's")
		h.says(0, herdArgs("archive boss"), "Archived 1")
		h.is.NoErr(os.Remove(h.Path("mine.txt")))
		h.nothingIsLeft()
	})
}

func TestStartRefusesBadInputAndMakesNothing(t *testing.T) {
	h := newHerd(t)
	start := func(more ...string) []string { return herdArgs("start --agent claude --prompt go", more...) }
	png := h.file("a.png", herdPNG)
	tooLong := strings.Repeat("é", 8001)
	latin1 := h.file("latin1.md", "Gr\xf6\xdfe")
	tooBig := h.file("big.png", herdPNG+strings.Repeat("x", 10<<20))
	tooMany := strings.Fields(strings.Repeat("--image "+png+" ", 11))
	calls := h.callsDuring(func() {
		for want, command := range map[string][]string{
			`unknown agent "clod"; choose one of claude`: herdArgs("start --agent clod --prompt go"),
			"the prompt is empty":                        herdArgs("start --agent claude --prompt", " \n"),
			"the limit is 8000":                          herdArgs("start --agent claude --prompt", tooLong),
			"is over the limit of 99000 bytes":           herdArgs("start --agent claude --prompt-file /dev/zero"),
			"is not UTF-8 text":                          herdArgs("start --agent claude --prompt-file", latin1),
			"no such file":                               start("--image", "missing.png"),
			"is no image":                                start("--image", h.file("fake.png", "text")),
			"is not a file":                              start("--image", h.Dir),
			"over the limit of 10 MiB":                   start("--image", tooBig),
			"the limit is 10;":                           start(tooMany...),
			"use orchestrator or operator":               start("--role", "king"),
			"line break":                                 start("--", "a\nb"),
			"given twice":                                start("--prompt-file", png),
			"leave out --from":                           start("--here", "--from", "main"),
			"add --agent KIND":                           herdArgs("start --prompt go"),
		} {
			h.says(2, command, want)
		}
	})
	h.is.Equal(calls, nil)
	h.nothingIsLeft()
}

// herdrError returns shell code that fails as herdr does.
func herdrError(code, message string) string {
	return fmt.Sprintf(`echo '{"error":{"code":%q,"message":%q}}' >&2 && exit 1`, code, message)
}

func TestStartIsUndoneWhenHerdrFails(t *testing.T) {
	h := newHerd(t)
	start := herdArgs("start --agent claude --prompt go --image", h.file("a.png", herdPNG))
	for want, fault := range map[string]string{
		"herdr 0.7.4 is too old": `[ "$2" = --version ] && echo herdr 0.7.4 && exit`,
		"can't be read":          `echo '<html>'; exit`,
		"no room":                `[ "$1" = workspace ] && ` + herdrError("workspace_create_failed", "no room"),
		"could not be delivered": `[ "$2" = run ] && ` + herdrError("pane_not_found", "gone"),
	} {
		h.herdr.Intercept(fault)
		h.says(2, start, want)
		h.nothingIsLeft()
		h.is.Equal(len(h.panes()), 0)
	}

	h.Git("config", "shepherd.herdrTimeout", "200ms")
	h.herdr.Intercept("exec sleep 60")
	h.says(2, start, "herdr did not answer")
	h.Git("config", "--unset", "shepherd.herdrTimeout")
	h.herdr.Intercept("")
	h.is.NoErr(h.client.StopSession(t.Context(), herdSession))
	h.says(2, start, "beacon is not running; start it with `git shepherd up`")

	onlyGit := testrepo.TempDir(t)
	h.Sh(`ln -s "$(command -v git)" ` + onlyGit)
	h.Repo = h.With("PATH=" + onlyGit)
	h.says(2, start, "herdr was not found")
	h.Repo = h.With(h.herdr.Env()...)
	h.nothingIsLeft()
}

func TestStartIsUndoneWhenTheAgentFails(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		h.file("untrusted", "")
		for _, kind := range []string{"claude", "codex"} { // herdr knows only the first one's question
			h.says(
				2,
				herdArgs("start --prompt go --here --agent", kind),
				"it asks a question first; run "+kind+" once in "+h.Dir,
				"Trust this folder?",
			)
		}
		h.Git("config", "shepherd.agentTimeout", "5s")
		h.is.NoErr(os.Remove(filepath.Join(h.herdr.Bin, "gemini")))
		h.Sh("ln -s /bin/false " + filepath.Join(h.herdr.Bin, "gemini"))
		h.says(2, herdArgs("start --prompt go --agent gemini"), "gemini did not start")

		h.nothingIsLeft()
		h.is.Equal(len(h.panes()), 0)
		for _, event := range h.herdr.Events() {
			h.is.Equal(event.Type, "start") // no question was answered
		}
	})
}

func TestAFailedStartLosesNoWork(t *testing.T) {
	h := newHerd(t)
	start := func(more string) []string { return herdArgs("start --agent claude --prompt go " + more) }
	typed := filepath.Join(h.herdr.Home, "typed")
	for name, fault := range map[string]string{"unread": "exit 1", "interrupted": "kill -INT $PPID; exec sleep 5"} {
		h.herdr.Intercept(
			`[ "$2" = run ] && touch ` + typed + `; ` +
				`[ "$2" = read ] && rm ` + typed + ` 2>/dev/null && { ` + fault + `; }`,
		)
		result := h.Try(start(name)...)
		h.is.True(result.Code != 0)
		h.is.True(strings.Contains(result.Stderr, "is kept, since its agent may have the prompt"))
		h.says(0, herdArgs("read", name), "> go")
	}

	// Before the prompt, the start is undone, but through the trash, and without the user's branch.
	h.Git("branch", "mine")
	h.Git("config", "shepherd.setup", "git commit -q --allow-empty -m early; echo draft >notes")
	h.herdr.Intercept(`[ "$1" = workspace ] && exit 1`)
	h.says(2, start("early --branch mine"), "is in the trash; `git shepherd undo ")
	h.is.Equal(len(h.list()), 2)
	h.is.Equal(h.Git("log", "-1", "--format=%s", "mine"), "early")
	h.Shepherd("undo")
	h.is.Equal(h.At(h.Shepherd("path", "early")).Read("notes"), "draft\n")
}

func TestATempFolderThatHoldsGitWorkIsKept(t *testing.T) {
	t.Parallel()
	is := is.New(t)
	r := testrepo.New(t).With("XDG_CACHE_HOME=" + testrepo.TempDir(t))
	var made []string
	for _, command := range []string{"git worktree add -q --detach", "git init -q", "git init -q --bare"} {
		made = append(
			made,
			r.Shepherd("start", "--", "sh", "-c", `d=$GIT_SHEPHERD_TMP/a/b; `+command+` "$d" && echo "$d"`),
		)
	}
	is.Equal(strings.Count(r.Try("reap").Stderr, "a temp folder is kept"), 3)
	is.NoErr(os.RemoveAll(made[0]))
	is.True(!strings.Contains(r.Try("reap").Stderr, "is kept"))
	for i, dir := range made {
		_, err := os.Stat(filepath.Dir(dir))
		is.Equal(err == nil, i > 0)
	}
}

func TestSessionsWithoutAgentsNeverCallHerdr(t *testing.T) {
	t.Parallel()
	stand := herdrtest.New(t, herdrtest.Options{})
	r := testrepo.New(t).With(stand.Env()...)
	temp := r.Shepherd("start", "plain", "--", "sh", "-c", `cd "$GIT_SHEPHERD_TMP" && pwd`)
	if again := r.Shepherd("exec", "plain", "--", "sh", "-c", `echo "$GIT_SHEPHERD_TMP"`); again != temp {
		t.Errorf("exec has the temp folder %q, and start had %q", again, temp)
	}
	for _, command := range []string{
		"list", "resume plain", "ready plain", "rename plain simple", "leftovers simple",
		"halt", "retry", "reap", "archive simple",
	} {
		r.Shepherd(strings.Fields(command)...)
	}
	if _, err := os.Stat(temp); err == nil || len(stand.Calls()) > 0 {
		t.Errorf("the temp folder: %v; herdr's calls: %v", err, stand.Calls())
	}
}
