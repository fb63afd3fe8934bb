package mcp

import (
	"context"
	"slices"

	"github.com/gitshepherd/git-shepherd/internal/app/wiring"
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/report"
	"github.com/gitshepherd/git-shepherd/internal/session"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// steering is the arguments of shepherd_session that concern agents.
type steering struct {
	Agent    string   `json:"agent,omitempty" jsonschema:"start this kind of agent in a herdr pane: claude, codex, gemini, cursor or opencode"`
	Prompt   string   `json:"prompt,omitempty" jsonschema:"the new agent's task"`
	Model    string   `json:"model,omitempty" jsonschema:"the new agent's model"`
	Plan     bool     `json:"plan,omitempty" jsonschema:"have the new agent write a plan, and wait for its approval"`
	Text     string   `json:"text,omitempty" jsonschema:"a message for agents; it may have several lines"`
	Sessions []string `json:"sessions,omitempty" jsonschema:"only these sessions; all that have an agent unless given"`
	Lines    int      `json:"lines,omitempty" jsonschema:"how many of the last lines to read; the screen unless given"`
	Off      bool     `json:"off,omitempty" jsonschema:"take the ready mark away"`
}

func paneActions() []sessionAction {
	return []sessionAction{
		{"reply", "session text", "send its agent one message; nothing is typed into a dialog or over unsent text", onFleet(replyToSession)},
		{"broadcast", "text sessions? session?", "reply to many", onFleet(broadcastToSessions)},
		{"read", "session lines?", "its agent's screen", onSeat(readSession)},
		{"halt", "sessions? session?", "interrupt the agents that are working, and check that they stopped", onFleet(haltSessions)},
		{"retry", "sessions? session? text?", "tell the agents that a usage limit halted to carry on", onFleet(retrySessions)},
		{"ready", "session off?", "mark it ready to merge", onSeat(readySession)},
		{"archive", "session " + planArgs, "stop its agent, close its pane, release it and reap it; work that is not safe is kept", onSeat(archiveSession)},
	}
}

func onFleet(run func(context.Context, *fleet.Fleet, sessionArgs) (reply, error)) sessionRun {
	return onManager(func(ctx context.Context, m *session.Manager, in sessionArgs) (reply, error) {
		f, err := wiring.Fleet(ctx, m)
		if err != nil {
			return reply{}, err
		}
		return run(ctx, f, in)
	})
}

func onSeat(run func(context.Context, *fleet.Fleet, *fleet.Seat, sessionArgs) (reply, error)) sessionRun {
	return onFleet(func(ctx context.Context, f *fleet.Fleet, in sessionArgs) (reply, error) {
		seat, err := f.One(ctx, in.Session)
		if err != nil {
			return reply{}, err
		}
		return run(ctx, f, seat, in)
	})
}

func startAgentSession(ctx context.Context, f *fleet.Fleet, in sessionArgs) (reply, error) {
	if in.PID != 0 {
		return reply{}, invalidf(`an agent is its session's holder; pass "agent" or "pid", not both`)
	}
	request := fleet.StartRequest{
		StartRequest: session.StartRequest{Name: in.Name, Base: in.Base, From: in.From},
		Task:         fleet.Task{Kind: in.Agent, Model: in.Model, Prompt: in.Prompt},
	}
	if in.Plan {
		request.Flags.Plan.Phase = ledger.Planning
	}
	seat, err := f.Start(ctx, request)
	if err != nil {
		return reply{}, err
	}
	r := seatReply(seat, "")
	if unready := f.Provision.Unready(seat.ID()); unready != nil {
		r.partial, r.Hint = true, unready.Error()
	}
	return afterStart(ctx, f.Manager, r, seat.ID()), nil
}

func seatReply(seat *fleet.Seat, result string) reply {
	return reply{document: report.NewAgentSession(seat, result), Hint: sessionCall("read", seat.ID()) + " shows its screen"}
}

// seats returns the sessions that a call names, in either argument, or else all.
func (in sessionArgs) seats(ctx context.Context, f *fleet.Fleet) ([]*fleet.Seat, error) {
	switch {
	case in.Session != "":
		return f.Named(ctx, append([]string{in.Session}, in.Sessions...)...)
	case len(in.Sessions) > 0:
		return f.Named(ctx, in.Sessions...)
	}
	return f.All(ctx)
}

// audience is seats, where all means those that have a pane, but for the caller's own.
func (in sessionArgs) audience(ctx context.Context, f *fleet.Fleet) ([]*fleet.Seat, error) {
	seats, err := in.seats(ctx, f)
	if in.Session == "" && len(in.Sessions) == 0 {
		seats = fleet.Audience(seats)
	}
	return seats, err
}

func outcomesReply(command string, outcomes []fleet.Outcome) reply {
	failed := slices.ContainsFunc(outcomes, func(o fleet.Outcome) bool { return o.Err != nil })
	return reply{document: report.NewOutcomes(command, outcomes), partial: failed, Hint: `action "read" shows a session's screen`}
}

func replyToSession(ctx context.Context, f *fleet.Fleet, in sessionArgs) (reply, error) {
	seats, err := f.Named(ctx, in.Session)
	if err != nil {
		return reply{}, err
	}
	outcomes, err := fleet.Broadcast(ctx, seats, in.Text)
	return outcomesReply("reply", outcomes), err
}

func broadcastToSessions(ctx context.Context, f *fleet.Fleet, in sessionArgs) (reply, error) {
	seats, err := in.audience(ctx, f)
	if err != nil {
		return reply{}, err
	}
	outcomes, err := fleet.Broadcast(ctx, seats, in.Text)
	return outcomesReply("broadcast", outcomes), err
}

func haltSessions(ctx context.Context, f *fleet.Fleet, in sessionArgs) (reply, error) {
	seats, err := in.audience(ctx, f)
	if err != nil {
		return reply{}, err
	}
	outcomes, err := fleet.Halt(ctx, seats)
	return outcomesReply("halt", outcomes), err
}

func retrySessions(ctx context.Context, f *fleet.Fleet, in sessionArgs) (reply, error) {
	seats, err := in.seats(ctx, f)
	if err != nil {
		return reply{}, err
	}
	outcomes, err := fleet.Retry(ctx, seats, in.Text)
	return outcomesReply("retry", outcomes), err
}

func readSession(ctx context.Context, _ *fleet.Fleet, seat *fleet.Seat, in sessionArgs) (reply, error) {
	text, err := seat.Read(ctx, in.Lines)
	return reply{document: report.NewScreen(seat, text), Hint: sessionCall("reply", seat.ID()) + ` with "text" answers it`}, err
}

func readySession(ctx context.Context, _ *fleet.Fleet, seat *fleet.Seat, in sessionArgs) (reply, error) {
	changed, err := seat.SetReady(ctx, !in.Off)
	changes := report.NewChanges("ready")
	changes.Add(seat.Entry, changed, nil)
	return reply{document: changes, Hint: "`git shepherd train start` merges those that are ready"}, err
}

func archiveSession(ctx context.Context, f *fleet.Fleet, seat *fleet.Seat, _ sessionArgs) (reply, error) {
	archived, err := f.Archive(ctx, []*fleet.Seat{seat}, fleet.ArchiveOptions{})
	r := reapReply(archived.Outcome, false)
	r.document, r.partial = report.NewArchive(archived), len(archived.Reaped) == 0
	return r, err
}
