package sweep

import (
	"errors"
	"testing"
	"time"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/proc"
	"github.com/gitshepherd/git-shepherd/landed"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// situation is the facts about a branch "topic", with the policy and action of a sweep.
type situation struct {
	*facts
	topic  *subject
	policy Policy
	act    action
}

// spentTopic has a branch that was pushed and squashed a week ago, and that nothing holds.
func spentTopic() *situation {
	now := time.Date(2026, 3, 10, 12, 0, 0, 0, time.UTC)
	topic := &subject{
		considered: true,
		Entry: Entry{
			Branch:   "topic",
			Tip:      "tip",
			Base:     "origin/main",
			Landed:   landed.Result{Verdict: landed.Landed, Proof: landed.ByPaths},
			Unpushed: 2,
			Active:   now.AddDate(0, 0, -7),
		},
	}
	config := &git.Config{}
	f := &facts{
		now:       now,
		config:    config,
		pushed:    map[string]bool{"tip": true},
		protected: protection{config: config},
		subjects:  []*subject{topic},
	}
	return &situation{facts: f, topic: topic, policy: Policy{Grace: 24 * time.Hour}, act: reaping}
}

// A step changes one thing about a situation.
type step func(*situation)

func verdictIs(verdict landed.Verdict) step {
	return func(s *situation) { s.topic.Landed = landed.Result{Verdict: verdict} }
}

func holderIs(state proc.State) step {
	return func(s *situation) {
		s.topic.Session.Holder = &ledger.Holder{PID: 7}
		s.topic.holder = state
	}
}

func foundHold(code Code) step {
	return func(s *situation) { s.topic.found = append(s.topic.found, Hold{Code: code}) }
}

func asSession(s *situation) {
	s.topic.Session = &ledger.Session{Lease: ledger.Lease{ID: "bk79", Branch: "topic"}}
}

func neverHadACommit(s *situation) {
	s.topic.Landed = landed.Result{Verdict: landed.Landed, Proof: landed.ByAncestor, Witness: "tip"}
}

func everyFlag(s *situation) {
	s.policy = Policy{History: true, IncludePushed: true, IncludeUnpushed: true}
}

func restoredByUndo(s *situation) {
	s.runs = []ledger.Run{{Items: []ledger.Item{{Branch: "topic", Tip: "tip", Undo: ledger.Restored}}}}
}

func leasedElsewhere(silence time.Duration) step {
	return func(s *situation) {
		lease := ledger.Lease{ID: "zz11", Branch: "topic", Renewed: s.now.Add(-silence)}
		other := Entry{Session: &ledger.Session{Lease: lease, Foreign: true}, Branch: "topic"}
		s.subjects = append(s.subjects, &subject{Entry: other, considered: true})
	}
}

func neverPushed(s *situation)     { s.pushed = nil }
func onARemote(s *situation)       { s.topic.Unpushed = 0 }
func activeJustNow(s *situation)   { s.topic.Active = s.now }
func activeTomorrow(s *situation)  { s.topic.Active = s.now.AddDate(0, 0, 1) }
func releasedByUser(s *situation)  { s.topic.Released = true }
func namedByUser(s *situation)     { s.topic.named = true }
func leaseUnreadable(s *situation) { s.topic.Session.Err = errors.New("corrupt") }
func matchesAPattern(s *situation) { s.protected.patterns = []string{"top*"} }
func checkedOut(s *situation) {
	s.worktrees = []git.Worktree{{Path: "/repo", Branch: "topic", Main: true}}
}
func byHook(s *situation)    { s.policy.Unattended = true }
func byDiscard(s *situation) { s.act = discarding }

func TestDecide(t *testing.T) {
	notLanded := verdictIs(landed.NotLanded)
	for name, test := range map[string]struct {
		given []step
		want  []Code
	}{
		"landed and once pushed":       {},
		"landed, never pushed":         {given: []step{neverPushed}, want: []Code{CodeUnpushed}},
		"never pushed, with the flags": {given: []step{neverPushed, everyFlag}},
		"changed since":                {given: []step{verdictIs(landed.ChangedSince)}, want: []Code{CodeChangedSince}},
		"changed since, with history":  {given: []step{verdictIs(landed.ChangedSince), everyFlag}},
		"reverted, whatever the flags": {
			given: []step{verdictIs(landed.Reverted), onARemote, everyFlag},
			want:  []Code{CodeReverted},
		},
		"unknown, whatever the flags": {
			given: []step{verdictIs(landed.Unknown), onARemote, everyFlag},
			want:  []Code{CodeUnknown},
		},
		"on no remote, whatever the flags": {
			given: []step{notLanded, neverPushed, everyFlag},
			want:  []Code{CodeUnpushed, CodeNotLanded},
		},
		"only pushed":                {given: []step{notLanded, onARemote}, want: []Code{CodeOnlyPushed}},
		"only pushed, with the flag": {given: []step{notLanded, onARemote, everyFlag}},
		"only pushed, as a session":  {given: []step{notLanded, onARemote, asSession}},
		"only pushed, in a hook": {
			given: []step{notLanded, onARemote, asSession, byHook},
			want:  []Code{CodeOnlyPushed},
		},

		"a new branch":                 {given: []step{neverHadACommit, activeJustNow}, want: []Code{CodeGrace}},
		"an old branch with no commit": {given: []step{neverHadACommit}},
		"the same in a hook":           {given: []step{neverHadACommit, byHook}, want: []Code{CodeNoCommits}},
		"a recent branch":              {given: []step{activeJustNow}},
		"a recent session":             {given: []step{asSession, activeJustNow}, want: []Code{CodeGrace}},
		"a session of the future":      {given: []step{asSession, activeTomorrow}, want: []Code{CodeGrace}},
		"a released session":           {given: []step{asSession, activeJustNow, releasedByUser}},
		"a holder outranks a release": {
			given: []step{asSession, releasedByUser, holderIs(proc.Running)},
			want:  []Code{CodeHolder},
		},
		"an unseen holder": {
			given: []step{asSession, activeJustNow, holderIs(proc.Unknown)},
			want:  []Code{CodeRemoteLease},
		},
		"an unseen holder, silent": {given: []step{asSession, holderIs(proc.Unknown)}},
		"an unreadable lease":      {given: []step{asSession, leaseUnreadable}, want: []Code{CodeUnreadable}},
		"live holds come first": {
			given: []step{asSession, activeJustNow, foundHold(CodeChanges), foundHold(CodeProcess)},
			want:  []Code{CodeProcess, CodeGrace, CodeChanges},
		},

		"protected":               {given: []step{matchesAPattern, everyFlag}, want: []Code{CodeProtected}},
		"checked out":             {given: []step{checkedOut}, want: []Code{CodeCheckedOut}},
		"another clone's lease":   {given: []step{leasedElsewhere(time.Hour)}, want: []Code{CodeLeased}},
		"the same, silent":        {given: []step{leasedElsewhere(48 * time.Hour)}},
		"restored":                {given: []step{restoredByUndo}, want: []Code{CodeRestored}},
		"restored, and now named": {given: []step{restoredByUndo, namedByUser}},

		"discard takes what can be saved": {
			given: []step{asSession, activeJustNow, notLanded, foundHold(CodeChanges), byDiscard},
		},
		"discard leaves the rest": {
			given: []step{asSession, matchesAPattern, foundHold(CodeNested), byDiscard},
			want:  []Code{CodeProtected, CodeNested},
		},
	} {
		t.Run(name, func(t *testing.T) {
			s := spentTopic()
			for _, change := range test.given {
				change(s)
			}
			is.New(t).Equal(codesOf(s.decide(s.policy, s.act)[0]), test.want)
		})
	}
}
