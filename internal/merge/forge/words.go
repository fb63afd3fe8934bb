package forge

import (
	"strings"

	"github.com/gitshepherd/git-shepherd/ledger"
)

// stateOf translates any forge's word for a request's state. An unknown word is left for validation to refuse.
func stateOf(word string) ledger.PullState {
	word = strings.ToLower(word)
	// GitLab locks a request while it merges it.
	if word == "opened" || word == "locked" {
		return ledger.PullOpen
	}
	return ledger.PullState(word)
}

// checksOf translates any forge's word for the combined result of a commit's checks.
func checksOf(word string) ledger.Checks {
	switch strings.ToLower(word) {
	case "", "skipped":
		return ""
	case "passing", "success", "warning":
		return ledger.ChecksPassing
	case "failing", "failure", "failed", "error", "canceled":
		return ledger.ChecksFailing
	}
	return ledger.ChecksPending
}
