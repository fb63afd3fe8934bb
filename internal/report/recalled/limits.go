package recalled

// Caps on what one call returns. A limit of zero asks for the cap, except for a digest.
const (
	DefaultDigest  = 5
	MaxDigest      = 10
	MaxSpaces      = 40
	MaxListed      = 200
	MaxHits        = 25
	MaxScanned     = 2000
	MaxMatches     = 50
	MaxOutline     = 200
	MaxReadTurns   = 200
	MaxReadBytes   = 64 << 10
	MaxResultChars = 64 << 10
	MaxQueryBytes  = 1000
)

// ShortID is how much of a conversation's ID is enough to name it.
const ShortID = 8
