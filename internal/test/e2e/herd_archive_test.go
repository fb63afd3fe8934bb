package e2e

import (
	"bufio"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

// herdServer is a dev server that the test started.
type herdServer struct {
	proc.Identity
	port int
}

func (h *herd) serveIn(dir string, flags ...string) herdServer {
	h.t.Helper()
	cmd := h.At(dir).Command(filepath.Join(h.herdr.Bin, "devserver"), flags...)
	out, err := cmd.StdoutPipe()
	h.is.NoErr(err)
	h.is.NoErr(cmd.Start())
	h.t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
	})
	var server herdServer
	_, err = fmt.Fscan(bufio.NewReader(out), &server.port)
	h.is.NoErr(err)
	server.Identity, err = proc.Identify(cmd.Process.Pid)
	h.is.NoErr(err)
	return server
}

func (s herdServer) runs() bool { return s.State() == proc.Running }

func (s herdServer) key() string { return fmt.Sprintf("process:%d:%s", s.PID, s.Start) }

func TestArchiveKillsOnlyWhatIsFoundAgainAndChosen(t *testing.T) {
	inHerdrAndTmux(t, func(_ *testing.T, h *herd) {
		m := h.start("a", "go")
		neighbour := m.Worktree + "-2"
		h.is.NoErr(os.Mkdir(neighbour, 0o755))
		_, env := m.lastStart()
		chosen := h.serveIn(m.Worktree)
		spared := h.serveIn(m.Worktree)
		inTemp := h.serveIn(env["TMPDIR"])
		outside := h.serveIn(neighbour)

		ports := map[string][]int{}
		for _, l := range testrepo.JSON[report.Leftovers](h.Repo, "leftovers", "a").Leftovers {
			ports[l.Key] = l.Ports
		}
		h.is.Equal(
			ports,
			map[string][]int{chosen.key(): {chosen.port}, spared.key(): {spared.port}, inTemp.key(): {inTemp.port}},
		)

		stale := fmt.Sprintf("process:%d:1", spared.PID)
		archive := testrepo.JSON[report.Archive](
			h.Repo,
			"archive",
			"a",
			"--kill",
			chosen.key(),
			stale,
			"--kill",
			outside.key(),
		)
		h.is.Equal(len(archive.Ended), 1)
		h.is.Equal(len(archive.Unmatched), 2)
		h.is.Equal([]bool{chosen.runs(), spared.runs(), inTemp.runs(), outside.runs()}, []bool{false, true, true, true})
		h.is.Equal(archive.Kept[0].State, "live")
		h.is.Equal(len(m.got("exit")), 1)
		h.is.Equal(len(h.panes()), 0)

		h.says(
			0,
			herdArgs("archive a --kill", spared.key(), inTemp.key()),
			"Archived 1, kept 0, failed 0; ended 2 leftovers.",
		)
		h.nothingIsLeft()
	})
}

func TestArchiveTurnsOffAPortThatTheAgentServed(t *testing.T) {
	h := newHerd(t)
	m := h.start("a", "go")
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	h.is.NoErr(err)
	defer listener.Close()
	port := strconv.Itoa(listener.Addr().(*net.TCPAddr).Port)
	transcripts, _ := filepath.Glob(filepath.Join(h.herdr.Home, ".claude/projects/*/*.jsonl"))
	root := h.At("/")
	root.Write(
		transcripts[0],
		root.Read(
			transcripts[0],
		)+`{"type":"assistant","message":{"content":[{"type":"tool_use","id":"1","name":"Bash",`+
			`"input":{"command":"tailscale serve --bg --https `+port+` 3000; `+
			`tailscale serve --bg --https=1 80"}}]}}`+"\n",
	)
	h.is.NoErr(
		os.WriteFile(
			filepath.Join(h.herdr.Bin, "tailscale"),
			[]byte("#!/bin/sh\necho \"$@\" >$HOME/tailscale\n"),
			0o755,
		),
	)

	found := testrepo.JSON[report.Leftovers](h.Repo, "leftovers", m.ID).Leftovers
	h.is.Equal(len(found), 1)
	h.Shepherd("archive", "a", "--kill", found[0].Key)
	h.is.Equal(h.At(h.herdr.Home).Read("tailscale"), "serve --https="+port+" off\n")
}

func TestArchiveHoldsUnsafeWorkUnlessItIsDiscarded(t *testing.T) {
	h := newHerd(t)
	m := h.start("a", "[work]", "--image", h.file("a.png", herdPNG))
	m.tree().Commit("work", "committed", "1")
	m.tree().Write("untracked", "2")
	m.inside().says(1, herdArgs("archive"), "the pane that it runs in")

	h.says(1, herdArgs("archive a"), "Kept", "untracked")
	h.is.True(m.listed().Released)
	h.is.Equal(len(h.panes()), 0)
	run := testrepo.JSON[report.Archive](h.Repo, "archive", "a", "--discard").Run
	h.nothingIsLeft()

	h.Shepherd("undo", run)
	h.is.Equal(m.tree().Read("committed")+m.tree().Read("untracked"), "12")
	h.Shepherd("resume", "a")
	h.is.Equal(m.tree().Read(".shepherd-uploads/"+m.ID+"/image-1.png"), herdPNG)
}

func TestArchiveLandedCountsWhatReallyHappened(t *testing.T) {
	h := newHerd(t)
	all := h.startAll(
		[]string{"done", "go"},
		[]string{"stuck", "go"},
		[]string{"deaf", "go"},
		[]string{"busy", "[work]"},
		[]string{"open", "go"},
		[]string{"empty", "go"},
	)
	for _, m := range all[:4] {
		m.lands()
	}
	all[4].tree().Commit("work", "open", "1")
	ended := h.serveIn(all[0].Worktree)
	stubborn := h.serveIn(all[2].Worktree, "--ignore-term")
	unrelated := h.serveIn(all[4].Worktree)
	h.herdr.Intercept(`[ "$*" = "pane close ` + all[1].pane().ID + `" ] && exit 1`)
	h.Git("config", "shepherd.agentTimeout", "6s")

	h.says(
		1,
		herdArgs("archive --landed"),
		"Archived "+all[0].ID,
		"Failed "+all[1].ID,
		"is still running",
		"Archived 1, kept 2, failed 1; ended 1 leftover.",
	)
	h.is.Equal([]bool{ended.runs(), stubborn.runs(), unrelated.runs()}, []bool{false, true, true})
	for _, m := range all[3:] {
		h.is.Equal(m.pane().Agent, "claude")
	}
}

func TestArchiveLeavesPanesThatAreInUse(t *testing.T) {
	inHerdrAndTmux(t, func(t *testing.T, h *herd) {
		all := h.startAll(
			[]string{"program", "go"},
			[]string{"other", "go"},
			[]string{"twin", "go"},
			[]string{"asking", "[ask]"},
		)
		for i, command := range []string{"sleep 60", "codex", "claude"} {
			all[i].exits()
			all[i].types(command+"\r", "")
		}
		for _, m := range all {
			m.lands()
		}
		testrepo.Eventually(
			t,
			"herdr has seen the others",
			func() bool { return all[1].pane().Agent == "codex" && all[2].pane().Agent == "claude" },
		)
		server := h.serveIn(all[3].Worktree)
		h.says(
			1,
			herdArgs("archive --landed"),
			"something else runs in its pane",
			"another runs in its pane",
			"is blocked at a prompt",
			"Archived 0, kept 4, failed 0",
		)
		h.is.True(server.runs())
		h.is.Equal(len(h.panes()), 4)
		h.says(
			1,
			herdArgs("archive program other asking --discard --kill", server.key()),
			"Archived 1, kept 2, failed 0",
		)
		h.is.Equal(len(h.panes()), 3)
	})
}

func TestRelaunchCarriesTheTaskAndDiscardsTheOriginal(t *testing.T) {
	inHerdrAndTmux(t, func(t *testing.T, h *herd) {
		old := h.start(
			"a",
			"the task",
			"--model",
			"opus",
			"--issue",
			"#7",
			"--image",
			h.file("a.png", herdPNG),
			"--",
			"--verbose",
		)
		old.tree().Write("attempt", "1")
		relaunch := func(h *herd, args ...string) (member, report.Relaunch) {
			result := testrepo.JSON[report.Relaunch](h.Repo, append([]string{"relaunch", "a"}, args...)...)
			return member{AgentSession: result.AgentSession, h: h}, result
		}

		h.file("untrusted", "")
		h.says(2, herdArgs("relaunch a"), "is as it was")
		h.is.NoErr(os.Remove(filepath.Join(h.herdr.Home, "untrusted")))
		h.is.Equal(len(h.list()), 1)
		h.is.Equal(len(h.panes()), 1)
		h.is.Equal(old.pane().Agent, "claude")

		server := h.serveIn(old.Worktree)
		h.says(
			2,
			herdArgs("relaunch a"),
			"nothing was started",
			fmt.Sprintf("(pid %d) runs in its worktree", server.PID),
		)
		h.says(0, herdArgs("preview stop a"), "stopped")
		testrepo.Eventually(t, "the server has gone", func() bool { return !server.runs() })
		h.says(2, herdArgs("relaunch a --stage --model x"), "--model has no effect")

		fresh, result := relaunch(h, "--model", "haiku")
		h.is.Equal(fresh.Name, "a")
		h.is.Equal(
			strings.NewReplacer(fresh.Worktree, old.Worktree, fresh.ID, old.ID).Replace(fresh.got("message")[0]),
			old.got("message")[0],
		)
		args, _ := fresh.lastStart()
		h.is.True(strings.HasSuffix(args, "--model haiku --verbose"))
		h.is.True(fresh.Agent.Conversation != old.Agent.Conversation)
		h.is.Equal(len(h.list()), 1)
		h.is.Equal(len(h.panes()), 1)
		h.Shepherd("undo", result.Original.Run)
		h.is.Equal(old.tree().Read("attempt"), "1")
		h.Shepherd("discard", old.ID)

		staged := testrepo.JSON[report.Staged](h.Repo, "relaunch", "a", "--stage").Images
		h.is.Equal(h.At("/").Read(staged[0]), herdPNG)
		other := h.other()
		moved, _ := relaunch(h, "--repo", other.Dir, "--image", h.file("b.gif", herdGIF))
		uploads, _ := filepath.Glob(filepath.Join(moved.Worktree, ".shepherd-uploads/*/*"))
		h.is.Equal(len(uploads), 1)
		h.is.Equal(h.At("/").Read(uploads[0]), herdGIF)
		h.is.Equal(len(h.list()), 0)
		h.is.Equal(len(other.list()), 1)

		h.Shepherd("reap")
		h.is.Equal(h.At("/").Read(staged[0]), herdPNG)
		h.is.NoErr(os.Chtimes(staged[0], time.Time{}, time.Now().Add(-25*time.Hour)))
		h.Shepherd("reap")
		h.is.Equal(h.At("/").Read(staged[0]), "")
	})
}

func TestRelaunchStartsWhereTheOriginalDidAndSparesOthersBranches(t *testing.T) {
	f := &flow{herd: newHerd(t)}
	relaunch := func(args ...string) member {
		return member{
			AgentSession: testrepo.JSON[report.Relaunch](f.Repo, herdArgs("relaunch", args...)...).AgentSession,
			h:            f.herd,
		}
	}
	f.fork(1)
	f.Git("config", "shepherd.teardown", "false")
	f.file("untrusted", "")
	f.says(2, herdArgs("start kept --pr 1 --agent claude --prompt go"), "is kept: teardown failed")
	f.is.Equal(f.At(f.Shepherd("path", "kept")).Git("log", "-1", "--format=%s"), "theirs") // and so is its branch
	f.Git("config", "--unset", "shepherd.teardown")
	f.Shepherd("discard", "kept")
	f.is.NoErr(os.Remove(filepath.Join(f.herdr.Home, "untrusted")))

	old := f.start("pr", "go", "--pr", "1")
	tip := old.tree().Commit("attempt", "attempt", "1")
	f.herdr.Intercept(`[ "$1" = workspace ] && exit 1`)
	f.says(2, herdArgs("relaunch pr"), "is as it was")
	f.is.Equal(old.tree().Git("branch", "--show-current"), "pr-1")
	f.herdr.Intercept("")
	fresh := relaunch("pr")
	f.is.Equal([]string{fresh.Branch, f.Tip("pr-1"), f.requests(fresh)}, []string{"pr-1", tip, "1 open"})

	f.start("kid", "go", "--from", "pr").tree().Git("switch", "-qc", "switched")
	kid := relaunch("kid")
	f.is.Equal(f.Tip("switched"), tip)
	tip = fresh.tree().Commit("more", "more", "1")
	f.says(0, herdArgs("update kid"), "moved to session "+fresh.ID)
	f.is.Equal(f.Tip(kid.Branch), tip)
	f.is.Equal(relaunch("kid", "--here").Worktree, f.Dir)
	f.is.Equal(len(f.list()), 2)

	f.Git("config", "shepherd.setup", "false")
	f.says(1, herdArgs("start --agent claude --prompt go"), "Started session", "git shepherd setup")
}

func TestADerivedNameFollowsItsBranchAndAChosenOneDoesNot(t *testing.T) {
	h := newHerd(t)
	chosen := h.start("taken", "go")
	unnamed := herdArgs("start --agent claude --prompt", "Add the login page")
	derived := member{AgentSession: testrepo.JSON[report.AgentSession](h.Repo, unnamed...), h: h}
	h.is.Equal(derived.Name, "login")
	chosen.tree().Git("switch", "-q", "-c", "other")
	derived.tree().Git("switch", "-q", "-c", "Taken")
	h.is.Equal(
		[]string{chosen.listed().Name, chosen.listed().Branch, derived.listed().Name},
		[]string{"taken", "other", "taken-2"},
	)

	h.Git("branch", "shepherd/"+derived.ID+"-clash")
	h.says(2, herdArgs("rename taken-2 ???"), "has no letter")
	h.says(2, herdArgs("rename taken-2 clash --move-branch"), "already exists")
	h.is.Equal(derived.listed().Name, "taken-2")
	h.says(0, herdArgs("rename taken-2 --move-branch", "Größe!"), "shepherd/"+derived.ID+"-groesse")
	h.is.Equal(derived.tree().Git("branch", "--show-current"), "shepherd/"+derived.ID+"-groesse")
	workspace, err := h.client.Workspace(t.Context(), derived.pane().Group)
	h.is.NoErr(err)
	h.is.Equal(workspace.Label, "groesse")
	derived.tree().Git("switch", "-q", "-c", "later")
	h.is.Equal(derived.listed().Name, "groesse")
}

func TestReadyHoldsASessionUntilItLandsOrIsArchived(t *testing.T) {
	h := newHerd(t)
	var all []member
	for _, name := range []string{"a", "b"} {
		all = append(all, member{AgentSession: testrepo.JSON[report.AgentSession](h.Repo, "start", name), h: h})
	}
	h.Shepherd("ready", "a", "b")
	h.is.Equal(all[0].holds(), []string{"ready"})
	h.Shepherd("ready", "a", "--off")
	h.is.Equal(all[0].holds(), nil)
	h.Shepherd("ready", "a")
	all[1].lands()
	h.is.True(all[1].listed().Ready)
	h.is.True(!slices.Contains(all[1].holds(), "ready"))
	h.says(0, herdArgs("archive a"), "Archived 1")
}

func TestPreview(t *testing.T) {
	inHerdrAndTmux(t, func(t *testing.T, h *herd) {
		m := h.start("a", "go")
		outside := h.serveIn(h.Dir)
		m.tree().Write(".shepherd-preview", strconv.Itoa(outside.port))
		h.says(1, herdArgs("preview stop a"), "not_bound")
		h.says(1, herdArgs("preview stop nobody"), "not_found")
		h.says(2, herdArgs("preview start a"), "name the command with --command")

		m.tree().Write("package.json", `{"scripts":{"dev":"vite"}}`, "pnpm-lock.yaml", "")
		h.is.NoErr(os.WriteFile(filepath.Join(h.herdr.Bin, "pnpm"), []byte("#!/bin/sh\nexec devserver\n"), 0o755))
		url := h.Shepherd("preview", "start", "a")
		h.is.True(strings.Contains(m.got("message")[1], "`pnpm run dev`"))
		own := testrepo.JSON[report.Leftovers](h.Repo, "leftovers", "a").Leftovers[0]
		h.is.Equal(url, fmt.Sprintf("http://localhost:%d/", own.Ports[0]))
		h.is.Equal(h.Shepherd("preview", "start", "a"), url)
		h.is.Equal(len(m.got("message")), 2) // it was not asked again

		h.says(0, herdArgs("preview stop a"), "stopped")
		testrepo.Eventually(t, "the server has gone", func() bool { return h.Try("preview", "stop", "a").Code == 1 })
		h.is.True(outside.runs())
		h.is.Equal(m.pane().Agent, "claude")
	})
}
