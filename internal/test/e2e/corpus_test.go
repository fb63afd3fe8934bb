package e2e

import (
	"flag"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var corpora = flag.String("corpora", "squash,rebase", "the pull-request corpora to score")

func TestCorpus(t *testing.T) {
	t.Parallel()
	for name := range strings.SplitSeq(*corpora, ",") {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := testrepo.Corpus(t, name)
			result := testrepo.Run(t, r.Command(testrepo.Shared(t, "corpus", "corpus"), "score", r.Dir, testrepo.Binary(t)))
			if t.Log(result); result.Code != 0 || !strings.Contains(result.Stdout, "wrong 0") {
				t.Fail()
			}
		})
	}
}
