package report

import (
	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/fleet/leftover"
	"github.com/gitshepherd/git-shepherd/internal/fleet/preview"
)

// Progress is how far a listed session has come.
type Progress struct {
	Agent   *Agent `json:"agent,omitempty"`
	Ready   bool   `json:"ready"`
	Stopped bool   `json:"stopped"`
	Limited bool   `json:"usage_limit"`
	Plan    string `json:"plan,omitempty"`
	PR      int    `json:"pull_request,omitempty"`
	PRState string `json:"pull_request_state,omitempty"`
	// Merging marks a member of a live train whose pull request is open.
	Merging bool `json:"merging"`
}

// Agent is a session's agent.
type Agent struct {
	Kind         string `json:"kind"`
	Model        string `json:"model,omitempty"`
	Role         string `json:"role,omitempty"`
	Conversation string `json:"conversation"`
	Status       string `json:"status,omitempty"`
}

// Everywhere is the result of list --everywhere.
type Everywhere struct {
	Schema       string           `json:"schema"`
	Repositories []RepositoryList `json:"repositories"`
}

// RepositoryList is one repository's list.
type RepositoryList struct {
	Repository string `json:"repository"`
	List
}

// AgentSession is the result of a command on one session that may have an agent.
type AgentSession struct {
	Session
	Agent *Agent `json:"agent,omitempty"`
	// Result says what resume did.
	Result string `json:"result,omitempty"`
}

// NewAgentSession describes a seat.
func NewAgentSession(s *fleet.Seat, result string) AgentSession {
	described := AgentSession{Session: NewSession(s.Entry), Result: result}
	if r := s.Agent; r != nil {
		described.Agent = &Agent{Kind: r.Kind, Model: r.Model, Role: r.Role, Conversation: r.Conversation}
	}
	return described
}

// Outcomes is the result of reply, broadcast, halt and retry.
type Outcomes struct {
	Schema   string    `json:"schema"`
	Sessions []Outcome `json:"sessions"`
	Total    int       `json:"total"`
	// Each command has the counts that concern it.
	Sent    *int `json:"sent,omitempty"`
	Halted  *int `json:"halted,omitempty"`
	Steered *int `json:"steered,omitempty"`
	Resumed *int `json:"resumed,omitempty"`
}

// Outcome is one session's row in Outcomes.
type Outcome struct {
	Named
	Repository string `json:"repository"`
	Result     string `json:"result"`
	Note       string `json:"note,omitempty"`
	Error      string `json:"error,omitempty"`
}

// NewOutcomes reports a command.
func NewOutcomes(command string, outcomes []fleet.Outcome) Outcomes {
	o := Outcomes{Schema: schema(command), Total: len(outcomes), Sessions: each(outcomes, func(o fleet.Outcome) Outcome {
		return Outcome{named(o.Seat.Entry), o.Seat.Repository(), o.Result, o.Note, message(o.Err)}
	})}
	count := func(result string) *int {
		n := 0
		for _, row := range o.Sessions {
			if row.Result == result {
				n++
			}
		}
		return &n
	}
	switch command {
	case "halt":
		o.Halted = count("halted")
	case "retry":
		o.Steered, o.Resumed = count("steered"), count("resumed")
	default:
		o.Sent = count("sent")
	}
	return o
}

// Screen is the result of read.
type Screen struct {
	Schema string `json:"schema"`
	Named
	Text string `json:"text"`
}

// NewScreen reports a session's screen.
func NewScreen(s *fleet.Seat, text string) Screen {
	return Screen{schema("read"), named(s.Entry), text}
}

// Leftovers is the result of leftovers.
type Leftovers struct {
	Schema string `json:"schema"`
	Named
	Leftovers []leftover.Leftover `json:"leftovers"`
}

// NewLeftovers reports what would outlive a session.
func NewLeftovers(s *fleet.Seat, found []leftover.Leftover) Leftovers {
	return Leftovers{schema("leftovers"), named(s.Entry), orEmpty(found)}
}

func orEmpty[T any](list []T) []T { return append([]T{}, list...) }

// Archive is the result of archive.
type Archive struct {
	Reap
	Ended     []leftover.Leftover `json:"ended"`
	Unmatched []string            `json:"unmatched"`
	Notes     []string            `json:"notes"`
}

// NewArchive reports an archive.
func NewArchive(a fleet.Archived) Archive {
	archive := Archive{NewReap(a.Outcome, false, ""), orEmpty(a.Ended), orEmpty(a.Unmatched), orEmpty(a.Notes)}
	archive.Schema = schema("archive")
	return archive
}

// Relaunch is the result of relaunch.
type Relaunch struct {
	AgentSession
	Original Archive `json:"original"`
}

// NewRelaunch reports the new session, and what became of the old.
func NewRelaunch(fresh *fleet.Seat, original fleet.Archived) Relaunch {
	return Relaunch{NewAgentSession(fresh, ""), NewArchive(original)}
}

// Staged is the result of relaunch --stage.
type Staged struct {
	Schema string   `json:"schema"`
	Images []string `json:"images"`
}

// NewStaged reports the paths of staged images.
func NewStaged(paths []string) Staged { return Staged{schema("staged"), orEmpty(paths)} }

// Preview is the result of preview start and preview stop.
type Preview struct {
	Schema string `json:"schema"`
	Result string `json:"result"`
	Port   int    `json:"port,omitempty"`
	URL    string `json:"url,omitempty"`
	// Killed counts the signals sent.
	Killed int `json:"killed"`
}

// NewPreview reports a dev server.
func NewPreview(p fleet.Preview) Preview {
	described := Preview{Schema: schema("preview"), Result: p.Result, Port: p.Port, Killed: p.Signalled}
	if p.Result == fleet.PreviewRunning {
		described.URL = preview.URL(p.Port)
	}
	return described
}

// Steps is the result of down and up.
type Steps struct {
	Schema string `json:"schema"`
	DryRun bool   `json:"dry_run"`
	Steps  []Step `json:"steps"`
}

// Step is one line of Steps.
type Step struct {
	Subject string `json:"subject"`
	Session string `json:"session,omitempty"`
	Result  string `json:"result"`
	Text    string `json:"text"`
}

// NewSteps reports down or up.
func NewSteps(command string, dryRun bool, steps []fleet.Step) Steps {
	return Steps{schema(command), dryRun, each(steps, func(s fleet.Step) Step { return Step(s) })}
}
