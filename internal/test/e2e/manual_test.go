package e2e

import (
	"regexp"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

func TestTheCommandReferenceIsCurrent(t *testing.T) {
	t.Parallel()
	r := &testrepo.Repo{T: t, Dir: testrepo.ModuleRoot()}
	if r.Shepherd("man", "markdown")+"\n" != r.Read("docs/commands.md") {
		t.Fatal("docs/commands.md is out of date; run `go run . man markdown > docs/commands.md`")
	}
}

func TestEveryCommandHasAnExample(t *testing.T) {
	t.Parallel()
	r := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	sections := regexp.MustCompile(`\n##+ `).Split(r.Shepherd("man", "markdown"), -1)[1:]
	if len(sections) == 0 {
		t.Fatal("the reference has no commands")
	}
	for _, section := range sections {
		name, _, _ := strings.Cut(section, "\n")
		_, examples, _ := strings.Cut(section, "```")
		if !strings.Contains(examples, "shepherd "+name) {
			t.Errorf("the help of %s has no example of it", name)
		}
	}
}
