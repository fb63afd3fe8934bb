package report

// OnRemote is what documents add for a branch of a remote.
type OnRemote struct {
	// Author is the name of the tip's author.
	Author string `json:"author"`
	// Requests are the numbers of the branch's pull or merge requests.
	Requests []int `json:"requests"`
	// Restore is a line of plain git that brings a deleted branch back.
	Restore string `json:"restore,omitempty"`
}

// RemoteList is the result of list for a remote. It has the fields of List, with no sessions.
type RemoteList struct {
	List
	Remote   string         `json:"remote"`
	Branches []RemoteBranch `json:"branches"`
	// Abandoned has the authors with most abandoned branches first.
	Abandoned []Abandoned `json:"abandoned"`
	// Warnings are mistakes in the settings.
	Warnings []string `json:"warnings"`
}

// RemoteBranch is the row of a remote's branch.
type RemoteBranch struct {
	ListedBranch
	OnRemote
}

// Abandoned names one author's unlanded branches that nobody has touched for a long time, oldest first.
type Abandoned struct {
	Author   string   `json:"author"`
	Branches []string `json:"branches"`
}
