package report

// Why is the result of why.
type Why struct {
	Schema string `json:"schema"`
	Item
	Name   string `json:"name"`
	Remote string `json:"remote,omitempty"`
	// Parent is the ID of the session that this one is stacked on.
	Parent  string `json:"parent,omitempty"`
	Base    string `json:"base"`
	BaseRef string `json:"base_ref"`
	State   string `json:"state"`
	Empty   bool   `json:"empty"`
	Evidence
	// InWords is the verdict as a phrase for a person.
	InWords        string `json:"-"`
	WitnessSubject string `json:"witness_subject"`
	WitnessDate    string `json:"witness_date,omitempty"`
	RevertedBy     string `json:"reverted_by,omitempty"`
	// Confirm is a shell command that succeeds if the proof holds.
	Confirm string `json:"confirm"`
	// Differing lists the branch's paths at which the base differs now.
	Differing []string `json:"differing"`
	Holds     []Hold   `json:"holds"`
	// Request may have only a number, where that came from the proof.
	Request
	// Nearest is the commit of the base that holds most of an unlanded change, or "". It proves nothing.
	Nearest        string `json:"nearest"`
	NearestSubject string `json:"nearest_subject,omitempty"`
	// NearestLines counts the changed lines that Nearest holds, out of NearestOfLines.
	NearestLines   int `json:"nearest_lines,omitempty"`
	NearestOfLines int `json:"nearest_of_lines,omitempty"`
	// MergedInto names the local branch of the base, if that has the work and has not been pushed.
	MergedInto string `json:"merged_into,omitempty"`
	// FailedCheck is the log of a merge's check that has failed at this tip.
	FailedCheck string `json:"failed_check,omitempty"`
	// Conflicts are those of a session with other sessions and with its base.
	Conflicts []Conflict `json:"conflicts,omitzero"`
	// LandedUpTo is the newest commit of an unlanded branch that did land.
	LandedUpTo string `json:"landed_up_to,omitempty"`
	// Diff is the part of the branch's change that the base lacks.
	Diff    string `json:"diff"`
	DiffCut bool   `json:"diff_cut"`
	// Ask and LastAnswer come from a session's Claude Code conversations, if it has any.
	Ask        string `json:"ask,omitempty"`
	LastAnswer string `json:"last_answer,omitempty"`
	// Unleased marks another tool's worktree, which clean removes with no adoption.
	Unleased bool `json:"-"`
}
