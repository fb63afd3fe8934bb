package report

import (
	"cmp"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/fleet"
	"github.com/gitshepherd/git-shepherd/internal/merge/gate"
	"github.com/gitshepherd/git-shepherd/internal/merge/train"
	"github.com/gitshepherd/git-shepherd/ledger"
)

// Plan is the result of the plan commands.
type Plan struct {
	Schema string `json:"schema"`
	Named
	Phase   string `json:"phase"`
	Status  string `json:"status"`
	Auto    bool   `json:"auto"`
	Path    string `json:"path"`
	Hash    string `json:"hash"`
	Text    string `json:"text"`
	Comment string `json:"comment"`
	Rounds  int    `json:"rounds"`
	// Error says why a message did not reach the agent.
	Error string `json:"error,omitempty"`
}

// NewPlan reports a session's plan.
func NewPlan(s *fleet.Seat, p gate.Plan, undelivered error) Plan {
	state := s.Session.Flags.Plan
	return Plan{schema("plan"), named(s.Entry), string(state.Phase), string(p.Status), state.Auto, p.Path, p.Hash, p.Text, p.Comment, state.Rounds, message(undelivered)}
}

// Trains is the result of train start, train status and train end.
type Trains struct {
	Schema string `json:"schema"`
	// Queued is the numbers of the pull requests in those that run, sorted.
	Queued []int   `json:"queued"`
	Trains []Train `json:"trains"`
}

// Train is one train, with its queue in order.
type Train struct {
	ID    string `json:"id"`
	State string `json:"state"`
	// Session is the one whose agent merges. It is empty if a person does.
	Session string   `json:"session"`
	Ended   string   `json:"ended,omitempty"`
	Members []Member `json:"members"`
}

// Member is one place in a train's queue.
type Member struct {
	Session string `json:"session"`
	Name    string `json:"name"`
	PR      int    `json:"pull_request,omitempty"`
	// Outcome is open, merged or closed. With no pull request it is pending, or left.
	Outcome string `json:"outcome"`
	Merging bool   `json:"merging"`
}

// NewTrains reports trains as they stand at a time.
func NewTrains(trains []ledger.Train, now time.Time) Trains {
	return Trains{schema("train"), orEmpty(train.Queued(trains)), each(trains, func(t ledger.Train) Train {
		return Train{t.ID, string(train.StateOf(t, now)), t.Session, stamp(t.Ended), each(t.Members, func(m ledger.TrainMember) Member {
			otherwise := "pending"
			if m.Left {
				otherwise = "left"
			}
			return Member{m.Session, m.Name, m.Pull.Number, cmp.Or(string(m.Pull.State), otherwise), train.Marked(t, m)}
		})}
	})}
}

// Finish is the result of train finish.
type Finish struct {
	Schema string `json:"schema"`
	Result string `json:"result"`
	Text   string `json:"text"`
	Branch string `json:"branch"`
	From   string `json:"from"`
	To     string `json:"to"`
}

// NewFinish reports a fast-forward, or its refusal.
func NewFinish(f train.Forward) Finish {
	return Finish{schema("train-finish"), f.Result, f.Text, f.Branch, f.From, f.To}
}

// Events is the result of events and watch --once.
type Events struct {
	Schema string  `json:"schema"`
	Events []Event `json:"events"`
}

// Event is one change. It has a schema when it is a line of a stream.
type Event struct {
	Schema  string `json:"schema,omitempty"`
	Time    string `json:"time"`
	Type    string `json:"type"`
	Session string `json:"session"`
	Train   string `json:"train"`
	Detail  string `json:"detail"`
}

// NewEvent is one line of a stream.
func NewEvent(e ledger.Event) Event {
	return Event{schema("event"), stamp(e.Time), e.Type, e.Session, e.Train, e.Detail}
}

// NewEvents reports events.
func NewEvents(events []ledger.Event) Events {
	return Events{schema("events"), each(events, func(e ledger.Event) Event {
		event := NewEvent(e)
		event.Schema = ""
		return event
	})}
}
