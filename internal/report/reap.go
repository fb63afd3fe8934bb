package report

import (
	"github.com/gitshepherd/git-shepherd/internal/display"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// Item identifies something that a sweep removes or an undo brings back.
type Item struct {
	Branch   string `json:"branch"`
	Tip      string `json:"tip"`
	Session  string `json:"session"`
	Worktree string `json:"worktree"`
	// OnRemote is set only for a branch of a remote.
	*OnRemote
	// Row is empty in the report of an undo.
	Row Row `json:"-"`
}

func item(e sweep.Entry) Item {
	it := Item{Branch: e.Branch, Tip: e.Tip, Worktree: e.Worktree}
	if e.Session != nil {
		it.Session = e.Session.ID
	}
	return it
}

// Kept is an item that a sweep left, with the reasons.
type Kept struct {
	Item
	State   string `json:"state"`
	Verdict string `json:"verdict"`
	Holds   []Hold `json:"holds"`
}

// Failed is an item that could not be removed or brought back.
type Failed struct {
	Item
	Error string `json:"error"`
}

// Reap is the result of reap and discard.
type Reap struct {
	Schema          string   `json:"schema"`
	DryRun          bool     `json:"dry_run"`
	Run             string   `json:"run"`
	Remote          string   `json:"remote,omitempty"`
	Reaped          []Item   `json:"reaped"`
	Kept            []Kept   `json:"kept"`
	Failed          []Failed `json:"failed"`
	Warnings        []string `json:"warnings"`
	MoreWithHistory int      `json:"more_with_history"`
}

// NewReap reports a sweep, of a remote if one is named.
func NewReap(o sweep.Outcome, dryRun bool, remote string) Reap {
	return Reap{
		Schema: schema("reap"), DryRun: dryRun, Run: o.Run, Remote: remote, MoreWithHistory: o.MoreWithHistory,
		Reaped: each(o.Reaped, item),
		Kept: each(o.Kept, func(e sweep.Entry) Kept {
			return Kept{item(e), string(e.State), Shown(e).Verdict.String(), holds(e.Holds)}
		}),
		Failed:   each(o.Failed, func(f sweep.Failure) Failed { return Failed{item(f.Entry), f.Err.Error()} }),
		Warnings: each(o.Warnings, message),
	}
}

// Undo is the result of undo.
type Undo struct {
	Schema     string   `json:"schema"`
	Run        string   `json:"run"`
	RolledBack bool     `json:"rolled_back"`
	Restored   []Item   `json:"restored"`
	Failed     []Failed `json:"failed"`
	Warnings   []string `json:"warnings"`
}

// Trash is the result of trash.
type Trash struct {
	Schema string     `json:"schema"`
	Runs   []TrashRun `json:"runs"`
}

// TrashRun is a run that can still be undone.
type TrashRun struct {
	Run     string      `json:"run"`
	Action  string      `json:"action"`
	Time    string      `json:"time,omitempty"`
	Expires string      `json:"expires,omitempty"`
	Items   []TrashItem `json:"items"`
	Error   string      `json:"error,omitempty"`
}

// TrashItem is one item of a run. One that is unproved outlasts the run's expiry.
type TrashItem struct {
	Branch   string `json:"branch"`
	Tip      string `json:"tip"`
	Session  string `json:"session"`
	Unproved bool   `json:"unproved"`
}

// Sync is the result of sync.
type Sync struct {
	Schema  string `json:"schema"`
	Remote  string `json:"remote"`
	Sent    int    `json:"sent"`
	Removed int    `json:"removed"`
	Foreign int    `json:"foreign"`
}

// UndoCommand returns the command that undoes a run, of a remote's sweep if one is named.
func UndoCommand(run, remote string) string {
	if remote == "" {
		return "git shepherd undo " + run
	}
	return "git shepherd undo " + run + " --remote " + display.Quote(remote)
}
