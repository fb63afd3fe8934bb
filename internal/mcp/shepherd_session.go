package mcp

import (
	"context"
	"fmt"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/hooks"
	"github.com/gitshepherd/git-shepherd/internal/recall"
	"github.com/gitshepherd/git-shepherd/internal/recall/transcript"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/sweep"
)

type sessionArgs struct {
	chosen
	planning
	caller
	steering
	Session string `json:"session,omitempty" jsonschema:"a session's ID, name or branch"`
	Name    string `json:"name,omitempty" jsonschema:"a few words for a new session"`
	From    string `json:"from,omitempty" jsonschema:"the ref or session to start at; the base unless given"`
	PID     int    `json:"pid,omitempty" jsonschema:"a process whose running keeps the session live"`
}

// planArgs shape a sweep's plan.
const planArgs = "grace? history? includePushed? includeUnpushed? protect?"

type sessionAction = action[*session.Manager, sessionArgs]

func sessionTool() tool[sessionArgs] {
	open := func(ctx context.Context, in sessionArgs) (*session.Manager, error) { return in.open(ctx) }
	return withActions(tool[sessionArgs]{
		name: "shepherd_session", title: "Run tasks in sessions", effect: destroys, reachesOut: true,
		description: "A session is one task's ID, branch, worktree and lease. Results are those of `git shepherd COMMAND --json`. " +
			"Every action takes cwd, base and fetch.",
		ranges: map[string]span{"pid": {least: 1}, "lines": {1, 1000}},
		common: "cwd base fetch",
	}, open, append([]sessionAction{
		{"start", "name? from? pid? agent? prompt? model? plan?", "make a session, and with agent a pane for it", startSession},
		{"list", planArgs, "every session and branch, with its state, its agent and what holds it", listSessions},
		{"why", "session " + planArgs, "one session's or branch's verdict and holds, its ask and last answer, and what the base lacks", explainSession},
		{"recall", "session currentSessionId?", "the conversations that worked in a session or on a branch, even a reaped one", recallSession},
		{"release", "session", "mark it finished, so that a sweep need not wait; it removes nothing", releaseSession},
		{"resume", "session pid?", "take its lease again, and restore its agent if that has exited", onSeat(resumeSession)},
	}, paneActions()...))
}

func sessionCall(action, name string) string {
	return fmt.Sprintf("shepherd_session{action:%q,session:%q}", action, name)
}

func startSession(ctx context.Context, m *session.Manager, in sessionArgs) (reply, error) {
	if in.Agent != "" {
		return onFleet(startAgentSession)(ctx, m, in)
	}
	if in.Prompt != "" || in.Model != "" || in.Plan {
		return reply{}, invalidf(`"prompt", "model" and "plan" are for an agent; add "agent"`)
	}
	started, err := m.Start(ctx, session.StartRequest{Name: in.Name, Base: in.Base, From: in.From, PID: in.PID})
	if err != nil {
		return reply{}, err
	}
	return afterStart(ctx, m, entered(m, started.Entry, "work in its worktree, then "+sessionCall("release", started.Name())), started.Name()), nil
}

// entered reports a session that is ready to work in, unless its set-up failed.
func entered(m *session.Manager, entry sweep.Entry, hint string) reply {
	if unready := m.Provision.Unready(entry.Name()); unready != nil {
		return reply{document: report.NewSession(entry), partial: true, Hint: unready.Error()}
	}
	return reply{document: report.NewSession(entry), Hint: hint}
}

// afterStart runs the sweep that installed hooks ask for, as the command does.
func afterStart(ctx context.Context, m *session.Manager, r reply, id string) reply {
	m.Sweeper.Policy.Base = "" // the base was this session's, not the sweep's
	said, err := hooks.AfterStart(ctx, m, id)
	if r.Notes = append(r.Notes, said...); err != nil {
		r.Notes = append(r.Notes, "warning: "+err.Error())
	}
	return r
}

func listSessions(ctx context.Context, m *session.Manager, _ sessionArgs) (reply, error) {
	survey, err := fleet.NewSurvey(ctx, m)
	if err != nil {
		return reply{}, err
	}
	r := reply{Hint: `action "why" explains one; shepherd_reap removes the reapable`}
	if err := fleet.AddStatuses(ctx, []fleet.Survey{survey}); err != nil {
		r.Notes = []string{"the agents' status is not known: " + err.Error()}
	}
	r.document = report.NewSurvey(survey, nil)
	return r, nil
}

func explainSession(ctx context.Context, m *session.Manager, in sessionArgs) (reply, error) {
	const maxDiff = 32 << 10
	entry, err := m.Sweeper.Explain(ctx, in.Session)
	if err != nil {
		return reply{}, err
	}
	why, err := report.NewWhy(ctx, m.Repo, entry)
	why.Ask, why.LastAnswer = recall.Gist(ctx, m, entry)
	if len(why.Diff) > maxDiff {
		why.Diff, why.DiffCut = why.Diff[:maxDiff], true
	}
	return reply{document: why, Hint: sessionCall("recall", entry.Name()) + " shows its conversations"}, err
}

func recallSession(ctx context.Context, m *session.Manager, in sessionArgs) (reply, error) {
	subject, err := recall.InRepo(ctx, m, in.Session)
	if err != nil {
		return reply{}, err
	}
	digest, err := subject.Digest(ctx, transcript.DigestOptions{Except: in.CurrentSessionID})
	if len(digest.Summaries) == 0 {
		return reply{document: digest, Hint: "no conversation was found; necromancy_search_all finds one by its words"}, err
	}
	return reply{document: digest, Hint: `necromancy_outline with a "sessionId" and view "spine" shows more`}, err
}

func releaseSession(ctx context.Context, m *session.Manager, in sessionArgs) (reply, error) {
	found, err := m.Find(ctx, in.Session)
	if err != nil {
		return reply{}, err
	}
	changed, err := m.Release(ctx, found[0], false)
	changes := report.NewChanges("release")
	changes.Add(found[0], changed, nil)
	return reply{document: changes, Hint: "shepherd_reap removes it once its work is safe"}, err
}

func resumeSession(ctx context.Context, f *fleet.Fleet, seat *fleet.Seat, in sessionArgs) (reply, error) {
	if in.PID == 0 && (seat.Agent != nil || seat.Err != nil) {
		outcome := seat.Resume(ctx, false)
		return seatReply(seat, outcome.Result), outcome.Err
	}
	entry, err := f.Resume(ctx, in.Session, in.PID)
	if err != nil {
		return reply{}, err
	}
	return entered(f.Manager, entry, sessionCall("recall", entry.Name())+" shows where its work was left"), nil
}
