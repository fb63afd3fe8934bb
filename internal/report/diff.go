package report

// Diff is the result of diff: the own work of a session or a branch.
type Diff struct {
	Schema  string `json:"schema"`
	Session string `json:"session"`
	Branch  string `json:"branch"`
	// Worktree is set if its uncommitted and untracked files are part of the diff.
	Worktree string `json:"worktree"`
	// Against is the base, or the ID of the session that this one is built on.
	Against string `json:"against"`
	// From is the commit after which the work starts.
	From    string       `json:"from"`
	Tip     string       `json:"tip"`
	Commits []DiffCommit `json:"commits"`
	Files   []DiffFile   `json:"files"`
	// Patch is empty if only the files were asked for.
	Patch    string `json:"patch"`
	PatchCut bool   `json:"patch_cut"`
}

// DiffCommit is one of the work's commits. They are listed oldest first.
type DiffCommit struct {
	ID      string `json:"id"`
	Subject string `json:"subject"`
}

// DiffFile is one file that the work has changed.
type DiffFile struct {
	Path string `json:"path"`
	// OldPath is set for a file that was renamed.
	OldPath string `json:"old_path,omitempty"`
	Added   int    `json:"added"`
	Removed int    `json:"removed"`
	Binary  bool   `json:"binary"`
}
