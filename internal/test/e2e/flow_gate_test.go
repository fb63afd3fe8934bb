package e2e

import (
	"strings"
	"testing"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func (m member) plans(text string) { m.tree().Write(".shepherd-plan.md", text) }

func (f *flow) planStatus(m member) gate.Status {
	f.t.Helper()
	agents, err := fleet.New(f.t.Context(), f.yard().Manager)
	f.is.NoErr(err)
	g, err := gate.New(f.t.Context(), agents)
	f.is.NoErr(err)
	seat, err := agents.One(f.t.Context(), m.ID)
	f.is.NoErr(err)
	plan, err := g.Show(seat)
	f.is.NoErr(err)
	return plan.Status
}

func TestApprovalIsOfThePlansExactContent(t *testing.T) {
	f := newFlow(t)
	m := f.session("a", "--plan")
	f.session("plain")
	f.says(2, herdArgs("plan approve a"), "there is no plan yet")
	m.plans(strings.Repeat("x", 1<<20+1))
	f.says(2, herdArgs("plan show a"), "over the limit of 1 MiB")
	m.plans("one\ntwo\x1b[2J\n")
	f.is.True(!strings.Contains(f.Shepherd("plan", "show", "a"), "\x1b"))
	f.is.Equal(m.tree().Git("status", "--porcelain"), "")
	read := testrepo.JSON[report.Plan](f.Repo, "plan", "show", "a").Hash
	m.plans("one\ntwo\n")
	f.changesNothing(func() {
		f.says(2, herdArgs("plan approve a --hash", read), "the plan has changed")
		f.says(2, herdArgs("plan go a"), "is not approved")
		f.says(2, herdArgs("plan reject a"), "--comment")
		f.says(2, herdArgs("plan review a"), "no reviewer is set")
		f.says(2, herdArgs("plan go plain"), "has no plan gate")
		f.says(2, herdArgs("plan go nobody"), "no such session")
	})

	f.Shepherd("plan", "approve", "a")
	m.plans("\uFEFFone\r\ntwo\r\n\r\n")
	f.is.Equal(f.planStatus(m), gate.Approved)
	m.plans("one\nthree\n")
	f.says(2, herdArgs("plan go a"), "edited after its approval")
	f.says(0, herdArgs("watch --once"), "approval withdrawn")
	f.Shepherd("plan", "approve", "a")
	f.says(0, herdArgs("plan go a"), "executing")
	f.says(2, herdArgs("plan go a"), "is past its plan")
	f.is.Equal(m.holds(), nil)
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
	testrepo.Eventually(t, "it is released", func() bool { return strings.Contains(f.Try("watch", "--once").Stdout, "executing") })
	f.is.Equal(len(m.got("message")), 3)

	fresh := f.flags(member{testrepo.JSON[report.Relaunch](f.Repo, "relaunch", "a").AgentSession, f.herd})
	f.is.True(fresh.AutoMerge && fresh.Plan.Phase == "planning" && !fresh.Plan.Auto)
}

func TestTheReviewerHasItsRounds(t *testing.T) {
	f := newFlow(t)
	m := f.session("a", "--auto")
	f.Git("config", "shepherd.planRounds", "2")
	f.Git("config", "shepherd.planReviewer", `printf x >>"$GIT_SHEPHERD_ROOT/.git/runs"; grep -q tests || { echo 'No tests.'; exit 1; }`)
	w := f.watch()
	tick := func(plan string, runs int, status gate.Status) {
		t.Helper()
		m.plans(plan)
		f.is.Equal(w.Once(t.Context()), nil)
		f.is.Equal(len(f.Read(".git/runs")), runs)
		f.is.Equal(f.planStatus(m), status)
	}
	tick(" \n", 0, gate.Missing)
	tick("one", 1, gate.Rejected)
	tick("one", 1, gate.Rejected)
	tick("two", 2, gate.Rejected)
	f.skip(16 * time.Minute)
	tick("two", 2, gate.Stalled)
	tick("three", 3, gate.Stalled)
	tick("with tests", 3, gate.Stalled)
	f.says(1, herdArgs("plan review a"), "No tests.", "the decision is yours")
	f.says(0, herdArgs("plan review a --force"), "executing")
}

func TestAReviewerThatFailsApprovesNothing(t *testing.T) {
	f := newFlow(t)
	m := f.session("a", "--plan")
	m.plans("a plan")
	for reviewer, want := range map[string]string{
		"echo broken >&2; exit 3":          "exit status 3 (broken)",
		"exit 1":                           "print its findings",
		`echo more >>"$GIT_SHEPHERD_PLAN"`: "the plan has changed",
	} {
		f.Git("config", "shepherd.planReviewer", reviewer)
		f.says(2, herdArgs("plan review a"), want)
	}
	f.Git("config", "shepherd.planReviewer", "git shepherd plan reject --comment 'By itself.'")
	f.says(1, herdArgs("plan review a"), "By itself.", "rejected")
	f.says(1, herdArgs("plan review a --force"), "rejected") // its exit code of 0 is no approval
	f.Git("config", "shepherd.planReviewer", `echo more >>"$GIT_SHEPHERD_PLAN"; git shepherd plan approve`)
	f.says(2, herdArgs("plan review a --force"), "the plan has changed")
	f.Git("config", "shepherd.planReviewer", "sleep 60")
	f.Git("config", "shepherd.planTimeout", "50ms")
	f.says(2, herdArgs("plan review a --force"), "did not end within 50ms")
	f.is.Equal(f.details("plan-gate"), []string{"rejected", "rejected"})
}
