package report

// Named identifies a session.
type Named struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Branch   string `json:"branch"`
	Worktree string `json:"worktree"`
}

// Session describes one session.
type Session struct {
	Schema string `json:"schema"`
	Named
}

// Entered is the result of start and resume.
type Entered struct {
	AgentSession
	// SetUpFailure says why the worktree is not ready, and what to do about it.
	SetUpFailure string `json:"-"`
	// ExitCode is that of the command that ran in the session, and Released says that its end released it.
	ExitCode int  `json:"-"`
	Released bool `json:"-"`
}

// Changes is the result of a command that acts on several sessions.
type Changes struct {
	Schema   string   `json:"schema"`
	Sessions []Change `json:"sessions"`
}

// Change says whether a command had anything to do for a session.
type Change struct {
	Named
	Changed bool   `json:"changed"`
	Error   string `json:"error,omitempty"`
	// Adopted and Unlocked say what adopt did.
	Adopted  bool `json:"-"`
	Unlocked bool `json:"-"`
}

// Path is the result of path. A checkout that is no session's has no ID.
type Path struct {
	Schema string `json:"schema"`
	Named
	Port int `json:"port,omitempty"`
	Row  Row `json:"-"`
	// Arrival is the folder that a shell should change to: the worktree, or a subfolder of it.
	Arrival string `json:"-"`
}

// Exec is the result of exec.
type Exec struct {
	// Sessions counts the worktrees that the command was run in.
	Sessions int
	// Failed lists those of several sessions in which it failed.
	Failed []string
	// ExitCode is the command's own for one session. For several it is 1 if any failed.
	ExitCode int
}
