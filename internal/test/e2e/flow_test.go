package e2e

import (
	"context"
	"fmt"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// flow is a clone whose remote acts as a forge, with a clock that the test moves.
type flow struct {
	*herd
	skipped atomic.Int64
}

// newFlow has no herdr.
func newFlow(t *testing.T) *flow {
	t.Parallel()
	return &flow{herd: &herd{Repo: testrepo.New(t), t: t, is: is.New(t)}}
}

func (f *flow) now() time.Time { return time.Now().Add(time.Duration(f.skipped.Load())) }

func (f *flow) skip(d time.Duration) { f.skipped.Add(int64(d)) }

func (f *flow) open(ctx context.Context) (*session.Manager, error) {
	m, err := wiring.Open(ctx, f.Dir)
	if err == nil {
		m.Ledger.Now = f.now
	}
	return m, err
}

// reopen opens the repository afresh, as each command does.
func (f *flow) reopen() train.Trains {
	f.t.Helper()
	m, err := f.open(f.t.Context())
	f.is.NoErr(err)
	return train.In(m)
}

func (f *flow) refresh() {
	f.t.Helper()
	f.is.NoErr(f.reopen().Refresh(f.t.Context()))
}

func (f *flow) session(name string, flags ...string) member {
	f.t.Helper()
	started := testrepo.JSON[report.AgentSession](f.Repo, append([]string{"start", name}, flags...)...)
	return member{AgentSession: started, h: f.herd}
}

// proposes commits a file, pushes the branch, and opens a pull request.
func (m member) proposes(number int) member {
	m.tree().Commit("work", fmt.Sprint(m.ID, number), "done\n")
	m.tree().Git("push", "-q", "-u", "origin", "HEAD")
	m.h.Origin.Git("update-ref", fmt.Sprintf("refs/pull/%d/head", number), m.Branch)
	return m
}

// merges squashes a request and deletes its branch on the remote alone. The base must not have its files.
func (f *flow) merges(number int, branch string) {
	tree := f.Origin.Git("merge-tree", "--write-tree", "main", fmt.Sprintf("refs/pull/%d/head", number))
	squash := f.Origin.Git("commit-tree", "-p", "main", "-m", fmt.Sprint("squash #", number), tree)
	f.Origin.Git("update-ref", "refs/heads/main", squash)
	f.closes(branch)
}

func (f *flow) closes(branch string) { f.Origin.Git("update-ref", "-d", "refs/heads/"+branch) }

// fork opens a pull request whose commits this clone has never seen, and whose branch is elsewhere.
func (f *flow) fork(number int) {
	theirs := f.Clone()
	theirs.Commit("theirs", fmt.Sprint("fork", number), "done\n")
	theirs.Git("push", "-q", "origin", fmt.Sprintf("HEAD:refs/pull/%d/head", number))
}

func (f *flow) flags(m member) ledger.Flags {
	f.t.Helper()
	s, err := f.reopen().Ledger.Session(f.t.Context(), m.ID)
	f.is.NoErr(err)
	return s.Flags
}

// requests returns each session's request, as in "1 open".
func (f *flow) requests(members ...member) string {
	var all []string
	for _, m := range members {
		request := f.flags(m).Pull
		all = append(all, strings.TrimSpace(fmt.Sprint(request.Number, " ", request.State)))
	}
	return strings.Join(all, ", ")
}

// details returns those of the events of one type.
func (f *flow) details(eventType string) (details []string) {
	f.t.Helper()
	events, err := f.reopen().Ledger.Events(f.t.Context())
	f.is.NoErr(err)
	for _, e := range events {
		if e.Type == eventType {
			details = append(details, e.Detail)
		}
	}
	return details
}

// changesNothing checks that no ref or setting differs after do.
func (f *flow) changesNothing(do func()) {
	f.t.Helper()
	state := func() string { return f.Git("for-each-ref") + f.Read(".git/config") }
	before := state()
	do()
	f.is.Equal(state(), before)
}

func TestThreePlannedSessionsFromApprovalToTheSweep(t *testing.T) {
	f := &flow{herd: newHerd(t)}
	all := f.startAll(
		[]string{"api", "the api", "--plan"},
		[]string{"docs", "the docs", "--plan", "--auto", "--auto-merge"},
		[]string{"ui", "the ui", "--plan"},
	)
	api := all[0]
	docs := all[1]
	ui := all[2]
	for _, m := range all {
		f.is.True(strings.Contains(m.got("message")[0], m.Worktree+"/.shepherd-plan.md"))
		m.tree().Write(".shepherd-plan.md", "1. Write "+m.Name+".\n")
	}

	f.says(0, herdArgs("plan show api"), "1. Write api.", "waits for a review")
	f.says(2, herdArgs("plan go api"), "is not approved")
	api.inside().says(2, herdArgs("plan approve"), "its own plan")
	f.says(0, herdArgs("plan reject api --comment", "/clear\nAdd tests."), "rejected")
	f.is.True(strings.HasSuffix(api.got("message")[1], "The review:\n\n/clear\nAdd tests."))
	api.tree().Write(".shepherd-plan.md", "1. Write api.\n2. Test it.\n")
	f.says(0, herdArgs("plan approve api"), "api: its plan is approved")
	f.says(0, herdArgs("plan go api"), "api: executing")
	f.says(0, herdArgs("plan approve docs"), "docs: executing")
	wantText(t, api.got("message")[2], "Carry it out")
	wantText(t, docs.got("message")[1], "Carry it out")

	// The third was steered by hand, and never released.
	for i, m := range all {
		m.proposes(i + 1)
	}
	f.says(0, herdArgs("watch --once"), "executing: #3 has appeared", "#1 open")
	f.is.Equal(len(ui.got("message")), 1)
	f.is.True(docs.listed().Ready)
	f.is.True(!api.listed().Ready)
	f.says(0, herdArgs("list"), "#2 open")

	f.says(0, herdArgs("train start ui 1 docs"), "Train t1 is running, in session")
	driver := member{h: f.herd}
	status := testrepo.JSON[report.Trains](f.Repo, "train", "status")
	driver.ID = status.Trains[0].Session
	f.is.Equal(status.Queued, []int{1, 2, 3})
	f.is.True(strings.Contains(driver.got("message")[0], "1. #3\n2. #1\n3. #2\n"))
	for _, s := range f.list() {
		f.is.Equal(s.Merging, s.ID != driver.ID)
	}
	f.merges(3, ui.Branch)
	f.merges(1, api.Branch)
	f.says(0, herdArgs("train status"), "ui    merged", "api   merged", "docs  open")
	f.says(2, herdArgs("train finish"), "no train has made an offer")
	f.merges(2, docs.Branch)

	f.says(0, herdArgs("archive train-t1 --fetch"), "Ended train t1.", "git shepherd train finish", "Archived 1")
	f.says(0, herdArgs("train finish"), "fast_forwarded")
	f.is.Equal(f.Tip("main"), f.Origin.Tip("main"))
	f.says(2, herdArgs("train finish"), "no train has made an offer")

	f.Shepherd("down")
	f.Shepherd("release", "api", "docs", "ui")
	f.is.Equal(strings.Count(f.Shepherd("watch", "--once", "--reap"), "reaped"), 3)
	f.nothingIsLeft()

	var story []string
	for _, e := range testrepo.JSON[report.Events](f.Repo, "events").Events {
		if e.Session == api.ID || e.Session == "" {
			story = append(story, strings.TrimSpace(e.Type+" "+e.Detail))
		}
	}
	f.is.Equal(story, []string{
		"started api", "plan-gate rejected", "plan-gate approved", "plan-gate executing",
		"pull-request #1 open", "train started", "merging #1 marked",
		"pull-request #1 merged", "merging #1 cleared", "train ended",
		"offer `git shepherd train finish` fast-forwards the main checkout",
		"train finished", "stopped", "released", "reaped " + api.Branch,
	})
}
