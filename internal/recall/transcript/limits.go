package transcript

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

const (
	maxLineBytes = 16 << 20
	maxPathBytes = 4096
	// maxLineAnchors keeps a line of minified data from filling memory with matches.
	maxLineAnchors = 1000

	nameChars    = 120
	outlineChars = 100
	previewChars = 120
	snippetChars = 160
	anchorChars  = 200
)

// limit returns n, or most when n is zero.
func limit(name string, n, most int) (int, error) {
	if n == 0 {
		return most, nil
	}
	return n, within(name, n, 1, most)
}

func within(name string, n, least, most int) error {
	if n < least || n > most {
		return errorf(CodeInvalidInput, "%s must be from %d to %d, not %d", name, least, most, n)
	}
	return nil
}

func notNegative(name string, n int) error {
	if n < 0 {
		return errorf(CodeInvalidInput, "%s must be 0 or more, not %d", name, n)
	}
	return nil
}
