package e2e

import (
	"flag"
	"regexp"
	"strings"
	"testing"

	"github.com/gitshepherd/git-shepherd/internal/test/testrepo"
)

var rewriteDocs = flag.Bool("rewrite-docs", false, "write the tour's output into docs/")

// These differ from run to run.
var (
	varying = regexp.MustCompile(strings.Join([]string{
		`\b[a-z]{2}\d\d\b`,    // a session
		`\b[0-9a-f]{10,40}\b`, // a commit
		`\b2\d{4}\b`,          // a port
		`\d{4}-\d\d-\d\d`,     // a date
		`\d{8}-[\w-]+`,        // a run
		`\b\d+ B\b`,           // a size, which counts the path in a worktree's .git file
		`\b(now|\dm|\d+y)\b`,  // an age
	}, "|"))
	spaces = regexp.MustCompile(` +`)
)

func TestTheTourRunsAsWritten(t *testing.T) { runGuide(t, "tour.md") }

func TestTheGuideToCleanRunsAsWritten(t *testing.T) { runGuide(t, "clean.md") }

func TestTheGuideForTeamsRunsAsWritten(t *testing.T) { runGuide(t, "ci.md") }

// runGuide types the commands of a page of the manual into one shell, and compares their output with the page's.
func runGuide(t *testing.T, name string) {
	t.Parallel()
	testrepo.NeedProgram(t, "bash")
	testrepo.Binary(t)
	docs := &testrepo.Repo{T: t, Dir: "../../../docs"}
	home := &testrepo.Repo{T: t, Dir: testrepo.TempDir(t)}
	page := docs.Read(name)
	blocks := regexp.MustCompile("(?s)```console\n.*?```\n")

	script := "exec 2>&1\n"
	for _, block := range blocks.FindAllString(page, -1) {
		for line := range strings.Lines(block) {
			if command, ok := strings.CutPrefix(line, "$ "); ok {
				script += "cat <<'TYPED'\n" + line + "TYPED\n" + command + "[ $? = 0 ] || exit 1\n"
			}
		}
		script += "echo '```'\n"
	}
	result := testrepo.Run(t, home.With("HOME="+home.Dir, "SHELL=bash").Command("bash", "-c", script))
	if result.Code != 0 {
		t.Fatal(result)
	}
	ran := strings.SplitAfter(strings.ReplaceAll(result.Stdout, home.Dir, "/home/you"), "```\n")
	steady := func(text string) string { return spaces.ReplaceAllString(varying.ReplaceAllString(text, "_"), " ") }
	page = blocks.ReplaceAllStringFunc(page, func(shown string) string {
		got := "```console\n" + ran[0]
		ran = ran[1:]
		if steady(got) != steady(shown) && !*rewriteDocs {
			t.Errorf("docs/%s shows\n%sbut that gives\n%sIf that is right, run this test with -rewrite-docs.",
				name, shown, got)
		}
		return got
	})
	if *rewriteDocs {
		docs.Write(name, page)
	}
}
