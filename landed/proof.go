package landed

// Proof is the way in which a witness shows that a tip has landed.
// [Proof.Meaning] describes each proof, and [Result.Confirm] checks it with git.
type Proof string

// The proofs, in the order in which they are tried.
const (
	ByAncestor Proof = "ancestor"
	ByPaths    Proof = "paths"
	ByReplay   Proof = "replay"
	ByWithin   Proof = "within"
	ByPieces   Proof = "pieces"
	ByCarried  Proof = "carried"
)

// definition is all that the package knows about one proof.
type definition struct {
	proof   Proof
	meaning string
	// find searches the base for a witness. It is nil for the two proofs that
	// need no search: branch.place decides ByAncestor, and carry decides ByCarried.
	find func(*judge, *work, scope) (*witness, error)
	// mayDoubt makes the verdict Unknown when the search fails and no other proof
	// holds. The wider searches try so many commits that a failure says little.
	mayDoubt bool
	// confirm returns a shell command that succeeds if the proof holds.
	confirm func(Result) string
}

// definitions is the table of proofs. It is a function because findPieces uses it again.
func definitions() []definition {
	return []definition{
		{
			proof:   ByAncestor,
			meaning: "the tip is in the base's history",
			confirm: confirmAncestor,
		},
		{
			proof:    ByPaths,
			meaning:  "each of the branch's paths is the same at the witness as at the tip",
			find:     (*judge).findPaths,
			mayDoubt: true,
			confirm:  confirmPaths,
		},
		{
			proof:    ByReplay,
			meaning:  "merging the tip into an earlier commit of the base gives the witness's tree",
			find:     (*judge).findReplay,
			mayDoubt: true,
			confirm:  confirmReplay,
		},
		{
			proof:   ByWithin,
			meaning: "merging the tip into the witness's parent gives the witness, on the branch's paths",
			find:    (*judge).findWithin,
			confirm: confirmWithin,
		},
		{
			proof:   ByPieces,
			meaning: "an earlier commit of the branch has landed, and the witness brought in the rest",
			find:    (*judge).findPieces,
			confirm: confirmPieces,
		},
		{
			proof:   ByCarried,
			meaning: "the tip is in the history of a later commit, which has landed",
			confirm: confirmCarried,
		},
	}
}

// Proofs lists every proof, in the order in which they are tried.
func Proofs() []Proof {
	var proofs []Proof
	for _, d := range definitions() {
		proofs = append(proofs, d.proof)
	}
	return proofs
}

// Meaning says in a clause when the proof holds. It is "" for a proof that this package does not know.
func (p Proof) Meaning() string { return p.definition().meaning }

func (p Proof) definition() definition {
	for _, d := range definitions() {
		if d.proof == p {
			return d
		}
	}
	return definition{}
}
