package ledger

// Checks is the combined result of a pull request's checks. It is empty if there are none, or nobody has asked.
type Checks string

// The results of checks.
const (
	ChecksPassing Checks = "passing"
	ChecksPending Checks = "pending"
	ChecksFailing Checks = "failing"
)
