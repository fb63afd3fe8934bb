package report

import "github.com/gitshepherd/git-shepherd/internal/display"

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

// Removed is an item that a sweep removed, or would remove, with the proof.
type Removed struct {
	Item
	Evidence
	// Request is the number of its pull request, where that is known.
	Request int `json:"pull_request,omitempty"`

	// The rest are for clean.
	// Key names the item, and no other, as an argument of clean.
	Key   string `json:"key,omitempty"`
	Group Group  `json:"group,omitempty"`
	// Subject is that of the witness.
	Subject string `json:"witness_subject,omitempty"`
	// OtherBase is the base that has its work, where that is not the document's own base.
	OtherBase string `json:"other_base,omitempty"`
	// Size is its worktree's disk use in bytes.
	Size *int64 `json:"size,omitempty"`
}

// Group says on what grounds clean offers an item.
type Group string

// The groups of clean's offer.
const (
	GroupLanded  Group = "landed"  // the base has, or has had, all of its work
	GroupCarried Group = "carried" // it landed with commits that were added to it elsewhere
	GroupEmpty   Group = "empty"   // it made no commit
	GroupStale   Group = "stale"   // it has not landed, and nobody has touched it for long
)

// Nearest is the commit of the base that holds most of an unlanded change. It proves nothing.
type Nearest struct {
	Commit  string `json:"nearest,omitempty"`
	Subject string `json:"nearest_subject,omitempty"`
	// Lines counts the lines that the branch changes, and Held those of them that the commit has.
	Lines int `json:"nearest_of_lines,omitempty"`
	Held  int `json:"nearest_lines,omitempty"`
}

// Kept is an item that a sweep left, with the reasons.
type Kept struct {
	Item
	State   string `json:"state"`
	Verdict string `json:"verdict"`
	Holds   []Hold `json:"holds"`
	// Nearest is set only by clean.
	Nearest
}

// Failed is an item that could not be removed or brought back.
type Failed struct {
	Item
	Error string `json:"error"`
}

// Reap is the result of reap, clean and discard.
type Reap struct {
	Schema          string    `json:"schema"`
	DryRun          bool      `json:"dry_run"`
	Run             string    `json:"run"`
	Remote          string    `json:"remote,omitempty"`
	Reaped          []Removed `json:"reaped"`
	Kept            []Kept    `json:"kept"`
	Failed          []Failed  `json:"failed"`
	Warnings        []string  `json:"warnings"`
	MoreWithHistory int       `json:"more_with_history"`

	// The rest are for clean.
	Base string `json:"base,omitempty"`
	// Frees is what the removed items come to.
	Frees *Savings `json:"frees,omitempty"`
	// NotFetched says why the remote could not be asked. The plan is then as of the last fetch.
	NotFetched string `json:"not_fetched,omitempty"`
	// AfterPullIsOpen reports that nobody has said yet whether to clean after every pull.
	AfterPullIsOpen bool `json:"-"`
}

// Undo is the result of undo.
type Undo struct {
	// TookUpdateBack reports that the run had moved branches, and removed none.
	TookUpdateBack bool `json:"-"`

	Schema     string   `json:"schema"`
	Run        string   `json:"run"`
	RolledBack bool     `json:"rolled_back"`
	Restored   []Item   `json:"restored"`
	Failed     []Failed `json:"failed"`
	Warnings   []string `json:"warnings"`
	// Advice says how to take the restored work out of a base that merge put it in.
	Advice []string `json:"advice,omitempty"`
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
