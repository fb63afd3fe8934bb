package files

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"
)

// Checksum returns a file's SHA-256.
func Checksum(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return "", err
	}
	return hex.EncodeToString(sum.Sum(nil)), nil
}

// SameContent reports whether two files hold the same bytes.
func SameContent(a, b string) (bool, error) {
	first, err := Checksum(a)
	if err != nil {
		return false, err
	}
	second, err := Checksum(b)
	return err == nil && first == second, err
}
