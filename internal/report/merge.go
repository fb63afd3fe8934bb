package report

// Merge is the result of merge.
type Merge struct {
	Schema string `json:"schema"`
	// Run names the trash record of the sessions that were removed, for undo. It is empty if none was.
	Run     string       `json:"run"`
	Merged  []MergedWork `json:"merged"`
	Stopped []Stopped    `json:"stopped"`
	// Kept and Failed list what was merged, and that the sweep then held or could not remove.
	Kept     []Kept   `json:"kept"`
	Failed   []Failed `json:"failed"`
	Warnings []string `json:"warnings"`
}

// ChangedByHooks returns the files that the commit hooks changed in the merge of a branch.
func (m Merge) ChangedByHooks(branch string) []string {
	for _, merged := range m.Merged {
		if merged.Branch == branch {
			return merged.ChangedByHooks
		}
	}
	return nil
}

// MergedWork is a session or a branch whose work is in the local base.
type MergedWork struct {
	Session string `json:"session"`
	Branch  string `json:"branch"`
	// Commit is the last commit of the base that has the work.
	Commit string `json:"commit"`
	// Base is the local branch that has it.
	Base string `json:"base"`
	// Already marks work that the base had before.
	Already bool `json:"already"`
	// Pushed reports that the base's remote has the work too.
	Pushed bool `json:"pushed"`
	// Removed reports that the session, its branch and its worktree have gone to the trash.
	Removed bool `json:"removed"`
	// ChangedByHooks lists the files that the commit hooks changed. Such a session is kept, to be discarded.
	ChangedByHooks []string `json:"changed_by_hooks"`

	Label string `json:"-"`
	// Remote is the base's remote, or "".
	Remote string `json:"-"`
}

// Stopped is a session or a branch that was not merged, and is as it was.
type Stopped struct {
	Session string `json:"session"`
	Branch  string `json:"branch"`
	// Reason is a stable code, such as "conflict".
	Reason string   `json:"reason"`
	Paths  []string `json:"paths"`
	Detail string   `json:"detail"`
	Remedy string   `json:"remedy"`
	// Output is the end of what a check, a hook or the remote printed.
	Output string `json:"output"`

	Label string `json:"-"`
}
