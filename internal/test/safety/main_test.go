// Package safety holds the evidence that git-shepherd loses no work: random
// sequences, crashes, races and limits.
package safety

import (
	"os"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestMain(m *testing.M) {
	testrepo.SeedProperties(3)
	os.Exit(testrepo.Main(m))
}
