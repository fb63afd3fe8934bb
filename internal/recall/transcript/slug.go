package transcript

import (
	"path/filepath"
	"runtime"
	"strconv"
	"unicode/utf16"

	"golang.org/x/text/unicode/norm"

	"github.com/gitshepherd/git-shepherd/internal/files"
)

const maxSlug = 200

// Slug returns the name of the folder in which Claude Code keeps the
// conversations started in dir. Different directories can share a slug.
func Slug(dir string) string {
	if filepath.IsAbs(dir) {
		dir = files.RealPath(dir)
	}
	if runtime.GOOS == "darwin" {
		dir = norm.NFC.String(dir)
	}
	return slugOf(dir)
}

// slugOf follows JavaScript: it counts UTF-16 units and hashes in wrapping 32 bits.
func slugOf(dir string) string {
	var hash int32
	var slug []byte
	for _, unit := range utf16.Encode([]rune(dir)) {
		hash = hash*31 + int32(unit)
		if isAlphanumeric(rune(unit)) {
			slug = append(slug, byte(unit))
		} else {
			slug = append(slug, '-')
		}
	}
	if len(slug) <= maxSlug {
		return string(slug)
	}
	return string(slug[:maxSlug]) + "-" + strconv.FormatInt(max(int64(hash), -int64(hash)), 36)
}

func isAlphanumeric(r rune) bool {
	return ('a' <= r && r <= 'z') || ('A' <= r && r <= 'Z') || ('0' <= r && r <= '9')
}
