package e2e

import (
	"bufio"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/app/watch"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/session/events"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func (f *flow) watch() *watch.Watch {
	return &watch.Watch{Open: f.open, Now: f.now, Interval: time.Minute}
}

func (f *flow) commitsIn(refs ...string) int {
	n, err := strconv.Atoi(f.Git(append([]string{"rev-list", "--count"}, refs...)...))
	f.is.NoErr(err)
	return n
}

// stream starts a command, and returns what reads its next event.
func (f *flow) stream(args ...string) (cmd *exec.Cmd, next func() string) {
	cmd = f.Command(testrepo.Binary(f.t), append(args, "--json")...)
	out, err := cmd.StdoutPipe()
	f.is.NoErr(err)
	f.is.NoErr(cmd.Start())
	overdue := time.AfterFunc(2*time.Minute, func() { _ = cmd.Process.Kill() })
	f.t.Cleanup(func() {
		overdue.Stop()
		endProcess(cmd)
	})
	lines := json.NewDecoder(bufio.NewReader(out))
	return cmd, func() string {
		var event report.Event
		f.is.NoErr(lines.Decode(&event))
		return strings.TrimSpace(event.Type + " " + event.Detail)
	}
}

func TestWatchRenewsLiveLeasesHourlyAndFollowsBranches(t *testing.T) {
	f := newFlow(t)
	held := f.session("held", "--pid", fmt.Sprint(os.Getpid()))
	busy := f.session("busy")
	silent := f.session("silent")
	worker := busy.tree().Command("sleep", "600")
	f.is.NoErr(worker.Start())
	t.Cleanup(func() { endProcess(worker) })
	w := f.watch()
	for range 5 {
		f.skip(25 * time.Minute)
		f.is.Equal(w.Once(t.Context()), nil)
	}
	for m, commits := range map[string]int{held.ID: 2, busy.ID: 2, silent.ID: 1} {
		f.is.Equal(f.commitsIn("refs/shepherd/sessions/"+m), commits)
	}

	held.tree().Git("switch", "-q", "-c", "mine")
	busy.tree().Git("switch", "-q", "-c", "develop")
	f.is.Equal(w.Once(t.Context()), nil)
	f.is.Equal(f.details("switched"), []string{"mine"})
}

func TestWatchBacksOffFromAFailingRemote(t *testing.T) {
	f := newFlow(t)
	m := f.session("a").proposes(1)
	f.Git("remote", "set-url", "origin", f.Path("missing"))
	w := f.watch()
	var pauses []time.Duration
	for _, wait := range []time.Duration{0, 1, 1, 3, 1, 8, 10} {
		f.skip(wait * time.Minute)
		for _, problem := range w.Once(t.Context()) {
			pauses = append(pauses, problem.Pause/time.Minute)
		}
	}
	f.is.Equal(pauses, []time.Duration{2, 4, 8, 10, 10})

	f.Git("remote", "set-url", "origin", f.Origin.Dir)
	f.skip(10 * time.Minute)
	f.is.Equal(w.Once(t.Context()), nil)
	f.is.Equal(f.requests(m), "1 open")
	f.Git("remote", "remove", "origin")
	f.is.Equal(w.Once(t.Context()), nil) // having none is no failure
}

func TestOneWatchOutlivesHerdrAndDownStopsIt(t *testing.T) {
	f := &flow{herd: newHerd(t)}
	m := f.start("a", "[limit]")
	f.herdr.Intercept("echo garbage; exit")
	running, next := f.stream("watch", "--interval", "200ms")
	f.is.Equal(next(), "halted usage limit") // from the transcript
	refusal := fmt.Sprint("a watch already runs for this repository, as pid ", running.Process.Pid)
	f.says(2, herdArgs("watch --once"), refusal)
	m.proposes(1)
	f.is.Equal(next(), "pull-request #1 open")

	f.herdr.Intercept("")
	f.says(0, herdArgs("down --dry-run"), "watch: would be stopped")
	f.says(0, herdArgs("down"), "a: stopped\nwatch: stopped\nsession beacon: stopped and cleared")
	f.is.NoErr(running.Wait())
	f.prints(0, "down", "session beacon is not running: nothing to stop")
	f.says(2, herdArgs("watch --interval 0"), "100ms or more")
}

func TestWatchStopsAnIdlePreviewWithTermAndThenKill(t *testing.T) {
	f := &flow{herd: newHerd(t)}
	all := f.startAll([]string{"idle", "go"}, []string{"busy", "[work]"})
	idle := f.serveIn(all[0].Worktree, "--ignore-term")
	busy := f.serveIn(all[1].Worktree)
	f.Git("config", "shepherd.previewIdle", "1h")
	f.is.Equal(f.Shepherd("watch", "--once")+f.Shepherd("watch", "--once"), "")
	f.Git("config", "shepherd.previewIdle", "1ms")
	f.says(0, herdArgs("watch --once"), "idle: sent TERM")
	f.is.True(idle.runs())
	f.says(0, herdArgs("watch --once"), "idle: sent KILL")
	testrepo.Eventually(t, "the server has gone", func() bool { return !idle.runs() })
	f.is.True(busy.runs())
}

func TestEventsFollowOtherProcesses(t *testing.T) {
	f := newFlow(t)
	f.is.Equal(f.Shepherd("events", "--json"), `{"schema":"git-shepherd.events.v1","events":[]}`)
	m := f.session("a")
	following, next := f.stream("events", "--follow")
	f.is.Equal(next(), "started a")
	for _, command := range []string{"release a", "resume a", "rename a b", "release b", "reap", "undo", "discard b"} {
		f.Shepherd(herdArgs(command)...)
	}
	for _, want := range []string{
		"released", "resumed", "renamed b", "released",
		"reaped " + m.Branch, "restored " + m.Branch, "discarded " + m.Branch,
	} {
		f.is.Equal(next(), want)
	}
	f.is.NoErr(following.Process.Signal(os.Interrupt))
	f.is.NoErr(following.Wait())
	f.is.Equal(len(testrepo.JSON[report.Events](f.Repo, "events").Events), 8)
}

// BenchmarkIdleWatch runs 1,000 ticks, 15 s apart on the injected clock, over 200
// sessions: 100 are live, and 20 have an open pull request and are in a train.
func BenchmarkIdleWatch(b *testing.B) {
	const sessions, live, open, ticks, interval = 200, 100, 20, 1000, 15 * time.Second
	f := &flow{herd: &herd{Repo: testrepo.New(b), t: b, is: is.New(b)}}
	m := f.reopen().Manager
	var queue []string
	for n := range sessions {
		var request session.StartRequest
		if n < live {
			request.PID = os.Getpid()
		}
		started, err := m.Start(b.Context(), request)
		f.is.NoErr(err)
		if n < open {
			proposer := member{h: f.herd}
			proposer.ID = started.Session.ID
			proposer.Branch = started.Branch
			proposer.Worktree = started.Worktree
			queue = append(queue, proposer.proposes(n+1).ID)
		}
	}
	f.startTrain("", queue...)
	w := f.watch()
	feed := events.NewFeed(m)
	run := func(n int) (heap float64, told int) {
		for range n {
			f.skip(interval)
			f.is.Equal(w.Once(b.Context()), nil)
			fresh, err := feed.Next(b.Context())
			f.is.NoErr(err)
			told += len(fresh)
		}
		var stats runtime.MemStats
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return float64(stats.HeapAlloc), told
	}
	for b.Loop() {
		warm, _ := run(10)
		others := func() string {
			return f.Git("for-each-ref", "refs/shepherd/journal", "refs/shepherd/trash", "refs/notes")
		}
		began := f.now()
		commits := f.commitsIn("--glob=refs/shepherd")
		before := others()
		heap, told := run(ticks)
		added := f.commitsIn("--glob=refs/shepherd") - commits
		hours := f.now().Sub(began).Hours()
		b.ReportMetric(heap/warm, "heap-after/before")
		b.ReportMetric(heap/(1<<20), "heap-MiB")
		b.ReportMetric(float64(added), "commits")
		b.ReportMetric(float64(added)/live/hours, "commits/lease/hour")
		f.is.Equal(told, 0)
		f.is.Equal(others(), before)
		f.is.True(added > 0)
		f.is.True(float64(added) <= live*hours)
		f.is.True(heap < 1.25*warm)
	}
}
