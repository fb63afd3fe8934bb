package queue

// Reason is the stable code of a [Stop].
type Reason string

// The reasons.
const (
	Conflict      Reason = "conflict"
	CheckFailed   Reason = "check"
	Uncommitted   Reason = "uncommitted"
	InTheWay      Reason = "in-the-way"
	CommitRefused Reason = "commit"
	PushRefused   Reason = "push"
	// ParentFirst is for a session that is built on another, which has not landed.
	ParentFirst Reason = "parent"
	Empty       Reason = "empty"
	Diverged    Reason = "diverged"
	BaseBusy    Reason = "base-busy"
	// Reverted is for a session whose earlier merge the base has taken out again.
	Reverted Reason = "reverted"
	// Unsuitable is for what no merge can take, such as the base itself.
	Unsuitable Reason = "unsuitable"
)

// Stop is why a session was not merged. The session and the local base are as they were.
type Stop struct {
	Reason Reason
	Detail string
	Remedy string
	// Paths are the files that conflict, are uncommitted, or are in the way.
	Paths []string
	// Output is the end of what a check, a hook or the remote printed.
	Output string
}

func (s *Stop) Error() string { return s.Detail + "; " + s.Remedy }
