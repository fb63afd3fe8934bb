package report

// Agent is a session's agent.
type Agent struct {
	Kind         string `json:"kind"`
	Model        string `json:"model,omitempty"`
	Role         string `json:"role,omitempty"`
	Conversation string `json:"conversation"`
	Status       string `json:"status,omitempty"`
}

// AgentInterrupted is the Status of an agent that a crash or a reboot ended.
const AgentInterrupted = "interrupted"

// AgentSession is the result of a command on one session that may have an agent.
type AgentSession struct {
	Session
	Agent *Agent `json:"agent,omitempty"`
	// Result says what attach or resume did.
	Result string `json:"result,omitempty"`
}

// AgentReused is the Result of a resume that found the agent still running.
const AgentReused = "reused"

// Attached is the result of attach.
type Attached struct {
	AgentSession
	// OpenWith is the command that opens the multiplexer's window, if the caller is not in it.
	OpenWith []string `json:"open_with,omitempty"`
}

// AgentResults is the result of reply, broadcast, halt, retry and resume --all.
type AgentResults struct {
	Schema   string        `json:"schema"`
	Sessions []AgentResult `json:"sessions"`
	Total    int           `json:"total"`
	// Each command has the counts that concern it.
	Sent    *int `json:"sent,omitempty"`
	Halted  *int `json:"halted,omitempty"`
	Steered *int `json:"steered,omitempty"`
	Resumed *int `json:"resumed,omitempty"`
}

// Count counts the sessions that have a result.
func (r *AgentResults) Count(result string) int {
	count := 0
	for _, row := range r.Sessions {
		if row.Result == result {
			count++
		}
	}
	return count
}

// AllDone reports that no session has an error.
func (r *AgentResults) AllDone() bool { return r.Count("") == 0 }

// AgentResult is one session's row in AgentResults. It has a Result or an Error.
type AgentResult struct {
	Named
	Repository string `json:"repository"`
	Result     string `json:"result"`
	Note       string `json:"note,omitempty"`
	Error      string `json:"error,omitempty"`
}

// Screen is the result of read.
type Screen struct {
	Schema string `json:"schema"`
	Named
	Text string `json:"text"`
}

// Leftovers is the result of leftovers.
type Leftovers struct {
	Schema string `json:"schema"`
	Named
	Leftovers []Leftover `json:"leftovers"`
}

// Leftover is a process, or a served port, that would outlive its session.
type Leftover struct {
	// Key names it for archive --kill.
	Key   string `json:"key"`
	Kind  string `json:"kind"`
	Name  string `json:"name"`
	Ports []int  `json:"ports"`
	PID   int    `json:"pid,omitempty"`
	// Command turns a served port off.
	Command []string `json:"command,omitempty"`
}

// Archive is the result of archive.
type Archive struct {
	Reap
	Ended     []Leftover `json:"ended"`
	Unmatched []string   `json:"unmatched"`
	Notes     []string   `json:"notes"`
	// HeldByServers lists the kept sessions in which a process runs that is not their holder.
	HeldByServers []string `json:"-"`
}

// AllDone reports that every session went, and that every key named a leftover.
func (a *Archive) AllDone() bool { return len(a.Kept)+len(a.Failed)+len(a.Unmatched) == 0 }

// Relaunch is the result of relaunch.
type Relaunch struct {
	Entered
	Original Archive `json:"original"`
}

// Staged is the result of relaunch --stage.
type Staged struct {
	Schema string   `json:"schema"`
	Images []string `json:"images"`
	// Session is the ID of the session whose images these are.
	Session string `json:"-"`
}

// Preview is the result of preview start and preview stop.
type Preview struct {
	Schema string `json:"schema"`
	// Result is running or asked for a start, and stopped, not_bound or not_found for a stop.
	Result string `json:"result"`
	Port   int    `json:"port,omitempty"`
	URL    string `json:"url,omitempty"`
	// Killed counts the signals sent.
	Killed int `json:"killed"`
	// Session is the session's ID. If there is no such session, NotFound says so instead.
	Session  string `json:"-"`
	NotFound string `json:"-"`
}

// Steps is the result of down and up.
type Steps struct {
	Schema string `json:"schema"`
	DryRun bool   `json:"dry_run"`
	Steps  []Step `json:"steps"`
	// Unfinished reports that something which should have been done was not.
	Unfinished bool `json:"-"`
}

// Step is one line of Steps.
type Step struct {
	Subject string `json:"subject"`
	Session string `json:"session,omitempty"`
	Result  string `json:"result"`
	Text    string `json:"text"`
}
