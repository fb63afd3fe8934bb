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
	// confirm returns a shell command that succeeds if the proof holds.
	confirm func(Result) string
}

var definitions = []definition{
	{
		proof:   ByAncestor,
		meaning: "the tip is in the base's history",
		confirm: confirmAncestor,
	},
	{
		proof:   ByPaths,
		meaning: "each of the branch's paths is the same at the witness as at the tip",
		confirm: confirmPaths,
	},
	{
		proof:   ByReplay,
		meaning: "merging the tip into an earlier commit of the base gives the witness's tree",
		confirm: confirmReplay,
	},
	{
		proof:   ByWithin,
		meaning: "merging the tip into an earlier commit of the base gives what the witness has at the branch's paths",
		confirm: confirmWithin,
	},
	{
		proof:   ByPieces,
		meaning: "an earlier commit of the branch has landed, and the witness brought in the rest",
		confirm: confirmPieces,
	},
	{
		proof:   ByCarried,
		meaning: "the tip is in the history of a later commit, which has landed",
		confirm: confirmCarried,
	},
}

// Proofs lists every proof, in the order in which they are tried.
func Proofs() []Proof {
	proofs := make([]Proof, len(definitions))
	for i, d := range definitions {
		proofs[i] = d.proof
	}
	return proofs
}

// Meaning says in a clause when the proof holds. It is "" for a proof that this package does not know.
func (p Proof) Meaning() string { return p.definition().meaning }

func (p Proof) definition() definition {
	for _, d := range definitions {
		if d.proof == p {
			return d
		}
	}
	return definition{}
}
