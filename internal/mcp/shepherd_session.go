package mcp

import (
	"context"
	"fmt"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

type sessionArgs struct {
	chosen
	planning
	caller
	tasking
	steering
	Session string `json:"session,omitempty" jsonschema:"a session's ID, name or branch"`
	Name    string `json:"name,omitempty" jsonschema:"a few words for a new session"`
	From    string `json:"from,omitempty" jsonschema:"the ref or session to start at; the base unless given"`
	PID     int    `json:"pid,omitempty" jsonschema:"a process whose running keeps the session live"`
}

// planArgs shape a sweep's plan.
const planArgs = "grace? history? includePushed? includeUnpushed? protect?"

type sessionRun = func(context.Context, sessionArgs) (reply, error)

// sessionAction is one thing that shepherd_session does. Its first fields are those of actionInfo.
type sessionAction struct {
	name, args, help string
	run              sessionRun
}

func sessionTool() tool[sessionArgs] {
	t := tool[sessionArgs]{
		name:       "shepherd_session",
		title:      "Run tasks in sessions",
		effect:     destroys,
		reachesOut: true,
		description: "A session is one task's ID, branch, worktree and lease. " +
			"Results are those of `git shepherd COMMAND --json`. Every action takes cwd, base and fetch.",
		ranges: map[string]span{"pid": {least: 1}, "lines": {least: 1, most: 1000}},
		common: "cwd base fetch",
	}
	runs := map[string]sessionRun{}
	for _, a := range slices.Concat(sessionActions(), paneActions()) {
		t.actions = append(t.actions, actionInfo{name: a.name, args: a.args, help: a.help})
		runs[a.name] = a.run
	}
	t.run = func(ctx context.Context, in sessionArgs) (any, error) {
		return runs[in.Action](ctx, in) // The schema admits no other name.
	}
	return t
}

func sessionActions() []sessionAction {
	return []sessionAction{
		{
			name: "start",
			args: "name? from? pid? " + taskArgs,
			help: "make a session, and with agent a pane for it",
			run:  startSession,
		},
		{
			name: "list",
			args: planArgs,
			help: "every session and branch, with its state, its agent and what holds it",
			run:  listSessions,
		},
		{
			name: "why",
			args: "session " + planArgs,
			help: "one session's or branch's verdict and holds, its ask and last answer, and what the base lacks",
			run:  explainSession,
		},
		{
			name: "recall",
			args: "session currentSessionId?",
			help: "the conversations that worked in a session or on a branch, even a reaped one",
			run:  recallSession,
		},
		{
			name: "release",
			args: "session",
			help: "mark it finished, so that a sweep need not wait; it removes nothing",
			run:  releaseSession,
		},
		{
			name: "resume",
			args: "session pid?",
			help: "take its lease again, and restore its agent if that has exited",
			run:  resumeSession,
		},
	}
}

func sessionCall(action, name string) string {
	return fmt.Sprintf("shepherd_session{action:%q,session:%q}", action, name)
}

func startSession(ctx context.Context, in sessionArgs) (reply, error) {
	started, err := app.Start(ctx, in.startRequest(ctx))
	if err != nil {
		return reply{}, err
	}
	return enteredReply(started, "work in its worktree, then "+sessionCall("release", started.ID)), nil
}

func resumeSession(ctx context.Context, in sessionArgs) (reply, error) {
	request := app.ResumeRequest{SessionRequest: in.oneSession(ctx), Entering: app.Entering{PID: in.PID}}
	resumed, err := app.Resume(ctx, request)
	if err != nil {
		return reply{}, err
	}
	return enteredReply(resumed, sessionCall("recall", resumed.ID)+" shows where its work was left"), nil
}

func (in sessionArgs) startRequest(ctx context.Context) app.StartRequest {
	return app.StartRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: in.planOptions(),
		Entering:    app.Entering{PID: in.PID},
		Name:        in.Name,
		From:        in.From,
		Task:        in.task(),
		Branch:      in.Branch,
		PullRequest: in.PR,
		Plan:        in.Plan,
		AutoApprove: in.Auto,
		AutoMerge:   in.AutoMerge,
	}
}

// enteredReply reports a session that is ready to work in, unless its set-up failed.
func enteredReply(entered *report.Entered, hint string) reply {
	if entered.SetUpFailure != "" {
		return reply{document: entered, partial: true, Hint: entered.SetUpFailure}
	}
	if entered.Agent != nil {
		hint = sessionCall("read", entered.ID) + " shows its screen"
	}
	return reply{document: entered, Hint: hint}
}

func listSessions(ctx context.Context, in sessionArgs) (reply, error) {
	list, err := app.List(ctx, app.ListRequest{Caller: in.asCaller(ctx), PlanOptions: in.planOptions()})
	return reply{document: list, Hint: `action "why" explains one; shepherd_reap removes the reapable`}, err
}

func explainSession(ctx context.Context, in sessionArgs) (reply, error) {
	// A model pays for each byte that it reads.
	const maxDiff = 32 << 10
	why, err := app.Why(ctx, app.WhyRequest{Caller: in.asCaller(ctx), PlanOptions: in.planOptions(), Name: in.Session})
	if err != nil {
		return reply{}, err
	}
	if len(why.Diff) > maxDiff {
		why.Diff = why.Diff[:maxDiff]
		why.DiffCut = true
	}
	return reply{document: why, Hint: sessionCall("recall", why.Row.Name) + " shows its conversations"}, nil
}

func recallSession(ctx context.Context, in sessionArgs) (reply, error) {
	digest, err := app.Recall(ctx, app.RecallRequest{
		Recalling: app.Recalling{Caller: in.asCaller(ctx), Subject: in.Session},
		Except:    in.CurrentSessionID,
	})
	if err != nil {
		return reply{}, err
	}
	hint := `necromancy_outline with a "sessionId" and view "spine" shows more`
	if len(digest.Summaries) == 0 {
		hint = "no conversation was found; necromancy_search_all finds one by its words"
	}
	return reply{document: digest, Hint: hint}, nil
}

func releaseSession(ctx context.Context, in sessionArgs) (reply, error) {
	changes, err := app.Release(ctx, app.ReleaseRequest{
		Caller:   in.asCaller(ctx),
		Sessions: []string{in.Session},
	})
	return reply{document: changes, Hint: "shepherd_reap removes it once its work is safe"}, err
}
