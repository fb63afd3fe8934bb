package report

// Hosts is the result of host list, host add and host remove.
type Hosts struct {
	Schema string `json:"schema"`
	// Path is the file that names the hosts.
	Path  string `json:"path"`
	Hosts []Host `json:"hosts"`
}

// Host is a machine whose herdr is reached over ssh.
type Host struct {
	Name string `json:"name"`
	// SSH is the destination as ssh takes it.
	SSH    string `json:"ssh"`
	User   string `json:"user,omitempty"`
	Herdr  string `json:"herdr,omitempty"`
	Socket string `json:"socket,omitempty"`
}

// HostCheck is the result of host check.
type HostCheck struct {
	Schema string `json:"schema"`
	Host
	// Version is herdr's, on the host.
	Version string        `json:"version"`
	Servers []HerdrServer `json:"sessions"`
}

// HerdrServer is one of herdr's named servers, which herdr calls sessions.
type HerdrServer struct {
	Name    string `json:"name"`
	Default bool   `json:"default"`
	Running bool   `json:"running"`
	Socket  string `json:"socket_path"`
	Dir     string `json:"session_dir"`
}

// RemovedWorktree is the result of removing a herdr workspace's worktree.
type RemovedWorktree struct {
	Path string
	// Reap is the sweep that took it, if it was a session's.
	Reap *Reap
	// Notes says what else happened.
	Notes []string
}
