//go:build !unix

package standin

// Main fails: the stand-in needs Unix terminals.
func Main([]string) int { return 1 }
