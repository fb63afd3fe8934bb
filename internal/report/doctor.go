package report

import "slices"

// Doctor is the result of doctor.
type Doctor struct {
	Schema   string    `json:"schema"`
	Findings []Finding `json:"findings"`
}

// Healthy reports that no problem remains.
func (d Doctor) Healthy() bool {
	return !slices.ContainsFunc(d.Findings, func(finding Finding) bool { return finding.Status == FindingProblem })
}

// Finding is the outcome of one check.
type Finding struct {
	Check  string        `json:"check"`
	Status FindingStatus `json:"status"`
	Detail string        `json:"detail"`
	Remedy string        `json:"remedy,omitempty"`
}

// FindingStatus is how a check came out.
type FindingStatus string

// Only a problem needs action.
const (
	FindingOK      FindingStatus = "ok"
	FindingNote    FindingStatus = "note"
	FindingProblem FindingStatus = "problem"
	FindingFixed   FindingStatus = "fixed"
)
