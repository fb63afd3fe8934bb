package report

import "slices"

// The verdicts of the landed check.
const (
	VerdictLanded       = "landed"
	VerdictChangedSince = "changed-since"
	VerdictReverted     = "reverted"
	VerdictNotLanded    = "not-landed"
	VerdictUnknown      = "unknown"
)

// Evidence is a verdict with its proof.
type Evidence struct {
	Verdict string `json:"verdict"`
	Proof   string `json:"proof"`
	Witness string `json:"witness"`
	Onto    string `json:"onto"`
	// From is the other commit that a proof by pieces, or of carried work, rests on.
	From string `json:"from"`
	// Reason says why a verdict is unknown.
	Reason string `json:"reason,omitempty"`
}

// Landed is the result of landed.
type Landed struct {
	Schema   string    `json:"schema"`
	Branches []Verdict `json:"branches"`
}

// AllLanded reports that every verdict is "landed".
func (l Landed) AllLanded() bool {
	return !slices.ContainsFunc(l.Branches, func(branch Verdict) bool { return branch.Verdict != VerdictLanded })
}

// Verdict is one branch's row in Landed.
type Verdict struct {
	Branch string `json:"branch"`
	Tip    string `json:"tip"`
	// Base is the base's commit, and BaseRef its name.
	Base    string `json:"base"`
	BaseRef string `json:"base_ref"`
	Evidence
	// InWords is the verdict as a phrase for a person.
	InWords string `json:"-"`
}
