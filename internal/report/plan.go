package report

// Plan is the result of the plan commands.
type Plan struct {
	Schema string `json:"schema"`
	Named
	Phase   string     `json:"phase"`
	Status  PlanStatus `json:"status"`
	Auto    bool       `json:"auto"`
	Path    string     `json:"path"`
	Hash    string     `json:"hash"`
	Text    string     `json:"text"`
	Comment string     `json:"comment"`
	Rounds  int        `json:"rounds"`
	// Error says why a message did not reach the agent.
	Error string `json:"error,omitempty"`
}

// PlanStatus is where a plan stands.
type PlanStatus string

// The statuses of a plan.
const (
	PlanMissing    PlanStatus = "missing" // there is no plan yet
	PlanUnreviewed PlanStatus = "unreviewed"
	PlanApproved   PlanStatus = "approved"
	PlanEdited     PlanStatus = "edited" // since its approval
	PlanRejected   PlanStatus = "rejected"
	PlanStalled    PlanStatus = "stalled" // the reviewer has had its rounds, and a person must decide
	PlanExecuting  PlanStatus = "executing"
)
