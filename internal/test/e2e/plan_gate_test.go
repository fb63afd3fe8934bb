package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func (m member) plans(text string) { m.tree().Write(".shepherd-plan.md", text) }

func (f *flow) planStatus(m member) report.PlanStatus {
	f.t.Helper()
	agents, err := fleet.New(f.t.Context(), f.reopen().Manager)
	f.is.NoErr(err)
	g, err := gate.New(f.t.Context(), agents.Manager)
	f.is.NoErr(err)
	session, err := agents.One(f.t.Context(), m.ID)
	f.is.NoErr(err)
	plan, err := g.Show(wiring.Gated(session))
	f.is.NoErr(err)
	return plan.Status
}

func TestWhatDoesNotReachTheAgentIsTriedAgain(t *testing.T) {
	f := &flow{herd: newHerd(t)}
	m := f.start("a", "go", "--auto", "--auto-merge")
	m.plans("first")
	m.types("half", "half")
	f.says(1, herdArgs("plan reject a --comment shorter"), "not delivered: it holds unsent text")
	m.types("\x03", "")
	testrepo.Eventually(t, "the comment is sent", func() bool { return f.Try("watch", "--once").Code == 0 })
	f.Shepherd("watch", "--once")
	f.is.Equal(len(m.got("message")), 2)

	m.types("again", "again")
	f.says(1, herdArgs("plan approve a"), "its plan is approved", "not delivered")
	m.types("\x03", "")
	testrepo.Eventually(t, "it is released", func() bool {
		return strings.Contains(f.Try("watch", "--once").Stdout, "executing")
	})
	f.is.Equal(len(m.got("message")), 3)

	relaunched := testrepo.JSON[report.Relaunch](f.Repo, "relaunch", "a")
	fresh := f.flags(member{AgentSession: relaunched.AgentSession, h: f.herd})
	f.is.True(fresh.AutoMerge)
	f.is.Equal(string(fresh.Plan.Phase), "planning")
	f.is.True(!fresh.Plan.Auto)
}

func TestTheReviewerHasItsRounds(t *testing.T) {
	f := newFlow(t)
	m := f.session("a", "--auto")
	f.Git("config", "shepherd.planRounds", "2")
	f.Git("config", "shepherd.planReviewer", `
		printf x >>"$GIT_SHEPHERD_ROOT/.git/runs"
		grep -q tests || { echo 'No tests.'; exit 1; }`)
	w := f.watch()
	tick := func(plan string, runs int, status report.PlanStatus) {
		t.Helper()
		m.plans(plan)
		f.is.Equal(w.Once(t.Context()), nil)
		f.is.Equal(len(f.Read(".git/runs")), runs)
		f.is.Equal(f.planStatus(m), status)
	}
	tick(" \n", 0, report.PlanMissing)
	tick("one", 1, report.PlanRejected)
	tick("one", 1, report.PlanRejected)
	tick("two", 2, report.PlanRejected)
	f.skip(16 * time.Minute)
	tick("two", 2, report.PlanStalled)
	tick("three", 3, report.PlanStalled)
	tick("with tests", 3, report.PlanStalled)
	f.says(1, herdArgs("plan review a"), "No tests.", "the decision is yours")
	f.says(0, herdArgs("plan review a --force"), "executing")
}
