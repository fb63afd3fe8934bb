package report

// Candidate is a word that a shell's completion may offer.
type Candidate struct {
	Word        string
	Description string
}
