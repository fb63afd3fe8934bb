package mcp

import (
	"context"

	"github.com/gitshepherd/git-shepherd/internal/app"
	"github.com/gitshepherd/git-shepherd/internal/report"
)

// tasking is the arguments of shepherd_session that describe a new session's work.
type tasking struct {
	Agent     string   `json:"agent,omitempty" jsonschema:"start it in a pane: claude, codex, gemini, cursor, opencode"`
	Prompt    string   `json:"prompt,omitempty" jsonschema:"the new agent's task"`
	Model     string   `json:"model,omitempty" jsonschema:"the new agent's model"`
	Issue     string   `json:"issue,omitempty" jsonschema:"text added to the prompt"`
	Role      string   `json:"role,omitempty" jsonschema:"orchestrator or operator, which only the owner stops"`
	Image     []string `json:"image,omitempty" jsonschema:"absolute paths of images for the new agent"`
	AgentArgs []string `json:"agentArgs,omitempty" jsonschema:"the new agent's own arguments"`
	Here      bool     `json:"here,omitempty" jsonschema:"have the new agent work in the main checkout"`
	Branch    string   `json:"branch,omitempty" jsonschema:"an existing branch to take"`
	PR        string   `json:"pr,omitempty" jsonschema:"the number of a pull request whose branch to take"`
	Plan      bool     `json:"plan,omitempty" jsonschema:"have it write a plan, and wait for its approval"`
	Auto      bool     `json:"auto,omitempty" jsonschema:"plan, and go on once that is approved"`
	AutoMerge bool     `json:"autoMerge,omitempty" jsonschema:"mark it ready when its pull request appears"`
}

// taskArgs are all of tasking.
const taskArgs = "agent? prompt? model? issue? role? image? agentArgs? here? branch? pr? plan? auto? autoMerge?"

func (in tasking) task() app.Task {
	return app.Task{
		Agent:     in.Agent,
		Model:     in.Model,
		Prompt:    in.Prompt,
		Issue:     in.Issue,
		Role:      in.Role,
		Images:    in.Image,
		AgentArgs: in.AgentArgs,
		Here:      in.Here,
	}
}

// steering is the arguments of shepherd_session that concern agents which run.
type steering struct {
	Text     string   `json:"text,omitempty" jsonschema:"a message for agents; it may have several lines"`
	Sessions []string `json:"sessions,omitempty" jsonschema:"only these sessions; all that have an agent unless given"`
	Lines    *int     `json:"lines,omitempty" jsonschema:"how many of the last lines to read; the screen unless given"`
	Off      bool     `json:"off,omitempty" jsonschema:"take the ready mark away"`
}

func paneActions() []sessionAction {
	return []sessionAction{
		{
			name: "reply",
			args: "session text",
			help: "send its agent one message; nothing is typed into a dialog or over unsent text",
			run:  replyToSession,
		},
		{name: "broadcast", args: "text sessions? session?", help: "reply to many", run: broadcastToSessions},
		{name: "read", args: "session lines?", help: "its agent's screen", run: readSession},
		{
			name: "halt",
			args: "sessions? session?",
			help: "interrupt the agents that are working, and check that they stopped",
			run:  haltSessions,
		},
		{
			name: "retry",
			args: "sessions? session? text?",
			help: "tell the agents that a usage limit halted to carry on",
			run:  retrySessions,
		},
		{name: "ready", args: "session off?", help: "mark it ready to merge", run: readySession},
		{
			name: "archive",
			args: "session " + planArgs,
			help: "stop its agent, close its pane, release it and reap it; work that is not safe is kept",
			run:  archiveSession,
		},
	}
}

func (in sessionArgs) oneSession(ctx context.Context) app.SessionRequest {
	return app.SessionRequest{Caller: in.asCaller(ctx), Session: in.Session}
}

// agents chooses the sessions that a call names, in either argument, or else all.
func (in sessionArgs) agents(ctx context.Context) app.Agents {
	names := in.Sessions
	if in.Session != "" {
		names = append([]string{in.Session}, names...)
	}
	return app.Agents{Caller: in.asCaller(ctx), Sessions: names}
}

func resultsReply(outcomes *report.AgentResults, err error) (reply, error) {
	if err != nil {
		return reply{}, err
	}
	return reply{document: outcomes, partial: !outcomes.AllDone(), Hint: `action "read" shows a session's screen`}, nil
}

func replyToSession(ctx context.Context, in sessionArgs) (reply, error) {
	return resultsReply(app.Reply(ctx, app.ReplyRequest{SessionRequest: in.oneSession(ctx), Text: in.Text}))
}

func broadcastToSessions(ctx context.Context, in sessionArgs) (reply, error) {
	return resultsReply(app.Broadcast(ctx, app.MessageRequest{Agents: in.agents(ctx), Text: in.Text}))
}

func haltSessions(ctx context.Context, in sessionArgs) (reply, error) {
	return resultsReply(app.Halt(ctx, in.agents(ctx)))
}

func retrySessions(ctx context.Context, in sessionArgs) (reply, error) {
	return resultsReply(app.Retry(ctx, app.MessageRequest{Agents: in.agents(ctx), Text: in.Text}))
}

func readSession(ctx context.Context, in sessionArgs) (reply, error) {
	screen, err := app.Read(ctx, app.ReadRequest{SessionRequest: in.oneSession(ctx), Lines: in.Lines})
	if err != nil {
		return reply{}, err
	}
	return reply{document: screen, Hint: sessionCall("reply", screen.ID) + ` with "text" answers it`}, nil
}

func readySession(ctx context.Context, in sessionArgs) (reply, error) {
	request := app.ReadyRequest{Caller: in.asCaller(ctx), Sessions: []string{in.Session}, Off: in.Off}
	changes, err := app.Ready(ctx, request)
	if err != nil {
		return reply{}, err
	}
	return reply{
		document: changes,
		partial:  changes.Sessions[0].Error != "",
		Hint:     "`git shepherd train start` merges those that are ready",
	}, nil
}

func archiveSession(ctx context.Context, in sessionArgs) (reply, error) {
	request := app.ArchiveRequest{
		Caller:      in.asCaller(ctx),
		PlanOptions: in.planOptions(),
		Sessions:    []string{in.Session},
	}
	archived, err := app.Archive(ctx, request)
	if err != nil {
		return reply{}, err
	}
	return reply{document: archived, partial: len(archived.Reaped) == 0, Hint: reapHint(&archived.Reap)}, nil
}
