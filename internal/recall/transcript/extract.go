package transcript

import (
	"strings"
	"sync"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/gitshepherd/git-shepherd/internal/report/recalled"
)

// rule finds one kind of anchor within a line. Where the expression has a group, that is the anchor.
type rule struct{ pattern }

// newRule takes the words of which every match holds one. They spare the slow
// expression most lines, and cannot be derived from it as well as they can be listed.
func newRule(expr string, words ...string) rule {
	p, err := compilePattern(expr)
	if err != nil {
		panic(err)
	}
	if len(words) > 0 {
		p.filter = nil
	}
	for _, word := range words {
		var n needle
		for _, letter := range word {
			n.add(string(letter), string(unicode.ToUpper(letter)))
		}
		p.filter = append(p.filter, n)
	}
	return rule{p}
}

type ruleSet struct {
	gitCommand, subject, hash, pr, version, failure, testResult, decision rule
	// unescape lets the rules see the lines and quotes in a tool's JSON input.
	unescape *strings.Replacer
}

// rules are compiled on first use, since every git hook starts this program.
var rules = sync.OnceValue(func() *ruleSet {
	const rest = `[^\n"]*`
	return &ruleSet{
		gitCommand: newRule(`\bgit[ \t]+(?:commit|merge|push|tag|revert|cherry-pick|rebase)\b`+rest, "git"),
		subject: newRule(`\b(?:feat|fix|chore|docs|refactor|test|perf|build|ci|style)(?:\([^)\n]*\))?!?:`+rest,
			"feat:", "fix:", "chore:", "docs:", "refactor:", "test:", "perf:", "build:", "ci:", "style:", "):", "!:"),
		hash: newRule(`\bcommit[ \t]+([0-9a-f]{7,40})\b`),
		pr: newRule(`\b(?:PR|pull request|issue)(?: +#?|#)(\d+)\b|(?:^|[^\w&#])#(\d{1,6})\b`,
			"pr ", "pull request", "issue", "#"),
		version: newRule(`\bv?\d+\.\d+\.\d+(?:-[0-9a-z]+(?:\.[0-9a-z]+)*)?\b`),
		failure: newRule(`\b(?:error|exception|traceback|stack trace|panic|segfault|ENOENT|EACCES|cannot find|`+
			`not found|failed to|undefined is not|null is not|unhandled)\b`+rest,
			"error", "exception", "trace", "panic", "segfault", "enoent", "eacces",
			"not f", "failed to", " is not", "unhandled"),
		testResult: newRule(`\b(?:\d+[ \t]+(?:pass|fail)(?:ed|ing)?|Ran \d+ tests?)\b`+rest, "pass", "fail", "ran "),
		decision: newRule(`\b(?:let['’]s|instead|actually|do not|don['’]t|we should|i want|i['’]d like|` +
			`make sure|can we|change (?:it|this|that) to|rename|` +
			`remove the|scrap|drop the|use \S+ not)\b|\bno[,.]`),
		unescape: strings.NewReplacer(`\\`, `\`, `\n`, "\n", `\t`, "\t", `\"`, `"`),
	}
})

func (c *collector) extract(turn recalled.Turn) {
	r := rules()
	text := turn.Text
	if turn.Role == recalled.RoleToolUse {
		addPaths(&c.files, gjson.Parse(text), turn.Index, 0)
		text = r.unescape.Replace(text)
	}
	data := []byte(text)
	for _, commit := range []rule{r.gitCommand, r.subject, r.hash} {
		commit.addTo(&c.commits, data, turn.Index)
	}
	r.pr.addTo(&c.prs, data, turn.Index)
	r.failure.addTo(&c.errors, data, turn.Index)
	r.testResult.addTo(&c.tests, data, turn.Index)
	if turn.Role != recalled.RoleToolResult {
		r.version.addTo(&c.versions, data, turn.Index)
	}
	if r.decision.find(turn.Ask) != nil {
		c.decisions.add(turn.Ask, turn.Index)
	}
}

func (r rule) addTo(set *anchorSet, text []byte, index int) {
	for line := range r.filter.lines(text) {
		for _, groups := range r.re.FindAllSubmatch(line, maxLineAnchors) {
			anchor := groups[0]
			for _, group := range groups[1:] {
				if group != nil {
					anchor = group
				}
			}
			set.add(string(anchor), index)
		}
	}
}

func addPaths(files *anchorSet, input gjson.Result, index, depth int) {
	const maxDepth = 4
	input.ForEach(func(key, value gjson.Result) bool {
		switch {
		case value.Type == gjson.JSON && depth < maxDepth:
			addPaths(files, value, index, depth+1)
		case key.Str == "file_path" || key.Str == "notebook_path" || key.Str == "path":
			files.add(value.Str, index)
		}
		return true
	})
}
