package e2e

import (
	"flag"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var corpora = flag.String("corpora", "squash,rebase", "the pull-request corpora to score")

func TestCorpus(t *testing.T) {
	testrepo.Slow(t)
	t.Parallel()
	for name := range strings.SplitSeq(*corpora, ",") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testrepo.Corpus(t, name)
			tool := testrepo.Shared(t, "corpus", "corpus")
			result := testrepo.Run(t, r.Command(tool, "score", r.Dir, testrepo.Binary(t)))
			t.Log(result)
			if result.Code != 0 || !strings.Contains(result.Stdout, "wrong 0") {
				t.Fail()
			}
		})
	}
}
