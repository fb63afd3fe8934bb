package gate

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/ledger"
)

func TestWhereAPlanStands(t *testing.T) {
	const rounds = 2
	now := time.Date(2026, 1, 1, 12, 0, 0, 0, time.UTC)
	longAgo := now.Add(-lastRound - time.Second)
	for _, c := range []struct {
		name  string
		state ledger.PlanGate
		hash  string
		want  report.PlanStatus
	}{
		{name: "no plan", want: report.PlanMissing},
		{
			name:  "a deleted plan is not the approved one",
			state: ledger.PlanGate{Approved: "a"},
			want:  report.PlanMissing,
		},
		{name: "new", hash: "a", want: report.PlanUnreviewed},
		{name: "approved", state: ledger.PlanGate{Approved: "a"}, hash: "a", want: report.PlanApproved},
		{name: "edited since", state: ledger.PlanGate{Approved: "a"}, hash: "b", want: report.PlanEdited},
		{name: "rejected", state: ledger.PlanGate{Rejected: "a", Rounds: 1}, hash: "a", want: report.PlanRejected},
		{
			name:  "revised",
			state: ledger.PlanGate{Rejected: "a", Rounds: rounds},
			hash:  "b",
			want:  report.PlanUnreviewed,
		},
		{
			name:  "the last round has just begun",
			state: ledger.PlanGate{Rejected: "a", Rounds: rounds, Reviewed: now}, hash: "a", want: report.PlanRejected,
		},
		{
			name: "the last round went unanswered",
			state: ledger.PlanGate{
				Rejected: "a",
				Rounds:   rounds,
				Reviewed: longAgo,
			}, hash: "a", want: report.PlanStalled,
		},
		{name: "out of rounds", state: ledger.PlanGate{Rounds: rounds + 1}, hash: "b", want: report.PlanStalled},
		{name: "executing", state: ledger.PlanGate{Phase: ledger.Executing}, want: report.PlanExecuting},
	} {
		t.Run(c.name, func(t *testing.T) {
			is.New(t).Equal(statusOf(c.state, c.hash, rounds, now), c.want)
		})
	}
}

func TestSavingAPlanInAnotherEditorKeepsItsHash(t *testing.T) {
	is := is.New(t)
	hashOf := func(text string) string {
		path := filepath.Join(t.TempDir(), "plan.md")
		is.NoErr(os.WriteFile(path, []byte(text), 0o600))
		plan, err := readPlan(path)
		is.NoErr(err)
		return plan.Hash
	}
	is.Equal(hashOf("\uFEFFone\r\ntwo\r\n\r\n"), hashOf("one\ntwo"))
	is.True(hashOf("one\nthree") != hashOf("one\ntwo"))
	is.Equal(hashOf(" \n"), "")
}
