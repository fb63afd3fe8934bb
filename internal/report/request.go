package report

import (
	"fmt"
	"strings"
)

// Request is the pull or merge request of a session or a branch, as last seen. It is zero if there is none.
type Request struct {
	PR int `json:"pull_request,omitempty"`
	// PRState is open, merged or closed.
	PRState string `json:"pull_request_state,omitempty"`
	// PRDraft and PRChecks are known only where shepherd.forge names a source. Checks are passing, pending or failing.
	PRDraft  bool   `json:"pull_request_draft,omitempty"`
	PRChecks string `json:"pull_request_checks,omitempty"`
}

// StateInWords gives the state with what stands in the way of a merge, as in "draft, checks failing".
func (r Request) StateInWords() string {
	words := r.PRState
	if r.PRDraft {
		words = "draft"
	}
	if r.PRChecks == "failing" {
		words += ", checks failing"
	}
	return words
}

// RequestInWords describes the request, as in "#12 open". It returns "" if there is none.
func (r Request) RequestInWords() string {
	if r.PR == 0 {
		return ""
	}
	return strings.TrimSpace(fmt.Sprintf("#%d %s", r.PR, r.StateInWords()))
}
