package transcript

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
