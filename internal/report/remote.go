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

// Abandoned names one author's unlanded branches that nobody has touched for a long time, oldest first.
type Abandoned struct {
	Author   string   `json:"author"`
	Branches []string `json:"branches"`
}
