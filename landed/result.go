package landed

import (
	"slices"
	"time"
)

// Verdict says whether a tip's work is in the base.
type Verdict int

// The verdicts, from worst to best. The zero Verdict never permits a deletion.
const (
	Unknown      Verdict = iota // the check could not be made
	NotLanded                   // no proof holds
	Reverted                    // a proof holds, but the base took the whole change back
	ChangedSince                // a proof holds, and the base has changed one of the paths again
	Landed                      // a proof holds, and the base still has the content
)

var verdictNames = []string{"unknown", "not-landed", "reverted", "changed-since", "landed"}

// String returns the verdict's name, as JSON and the command line give it.
func (v Verdict) String() string {
	if v < 0 || int(v) >= len(verdictNames) {
		v = Unknown
	}
	return verdictNames[v]
}

// MarshalText writes the verdict's name.
func (v Verdict) MarshalText() ([]byte, error) { return []byte(v.String()), nil }

// UnmarshalText reads a verdict's name. A name that it does not know is Unknown.
func (v *Verdict) UnmarshalText(name []byte) error {
	*v = Unknown
	if i := slices.Index(verdictNames, string(name)); i >= 0 {
		*v = Verdict(i)
	}
	return nil
}

// Proved reports that the work reached the base and was not taken back.
func (v Verdict) Proved() bool { return v == Landed || v == ChangedSince }

// Result is a verdict with its evidence. Commits are full object IDs.
type Result struct {
	Tip     string
	TipTime time.Time
	Verdict Verdict
	// Reason says in plain words why the verdict is Unknown.
	Reason string

	// Proof and Witness are set unless the verdict is Unknown or NotLanded.
	Proof       Proof
	Witness     string
	WitnessTime time.Time
	// Onto is the commit of the base that the tip is merged into, for the proofs that merge.
	Onto string
	// RevertedBy is the commit of the base that finished taking the change back.
	RevertedBy string

	// MergeBase, Commits and Paths describe a tip that is not an ancestor of the base.
	MergeBase string
	Commits   []string // those that the base lacks, children before their parents
	Paths     []string // sorted
	// Differing lists the Paths at which the base differs from the witness or,
	// without a witness, from the tip.
	Differing []string

	// Base is the base that gave this verdict.
	Base string
	// From is the commit whose own proof this proof builds on: an earlier commit
	// of the branch for ByPieces, and a descendant of the tip for ByCarried.
	From string
	// FromResult is the verdict on From, with its evidence.
	FromResult *Result
	// Dropped lists, for ByCarried, the Paths at which From undid a hunk of the
	// tip's change, or changed most of its lines. Only the tip may have that work.
	Dropped []string
}
