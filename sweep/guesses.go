package sweep

import (
	"regexp"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// guess is what a setting may have been meant to protect. It counts only if it fits a branch that
// nothing protects, so a pattern that is right, but has no branch just now, is not complained of.
type guess struct {
	source string
	// mistake says why the setting does not protect as it stands.
	mistake string
	// pattern, if there is one, is taken to be right once it matches any branch.
	pattern string
	fits    func(branch string) bool
}

// guessNames takes words that have no effect for patterns.
func (p *protectSettings) guessNames(source, mistake string, names []string) {
	if len(names) == 0 {
		return
	}
	fits := func(branch string) bool {
		_, matched := firstMatch(names, branch)
		return matched
	}
	p.guesses = append(p.guesses, guess{source: source, mistake: mistake, fits: fits})
}

// guessPattern reads a pattern loosely: in any case, as a folder, without a remote's name, or as a regular expression.
func (p *protectSettings) guessPattern(source, pattern string) {
	bare := strings.ToLower(strings.Trim(pattern, "/;"))
	readings := []string{bare, bare + "/*"}
	if _, rest, found := strings.Cut(bare, "/"); found && strings.IndexAny(rest, "*?[") != 0 {
		readings = append(readings, rest)
	}
	var expression *regexp.Regexp
	if looksLikeExpression(bare) {
		expression, _ = regexp.Compile("(?i)^(?:" + strings.Trim(pattern, "/;") + ")$") // It need not be one.
	}
	fits := func(branch string) bool {
		_, matched := firstMatch(readings, strings.ToLower(branch))
		return matched || (expression != nil && expression.MatchString(branch))
	}
	mistake := "the pattern " + pattern + " matches no branch"
	p.guesses = append(p.guesses, guess{source: source, mistake: mistake, pattern: pattern, fits: fits})
}

// looksLikeExpression tells hotfix/.* from v*.*, which as a regular expression would match every branch.
func looksLikeExpression(pattern string) bool {
	if strings.ContainsAny(pattern, `+|(^$\`) {
		return true
	}
	return strings.Contains(pattern, ".*") && !strings.ContainsAny(strings.ReplaceAll(pattern, ".*", ""), "*?[")
}

// checkGuesses protects the branches that a guess fits, and names the mistake.
func (p *protectSettings) checkGuesses(refs git.Refs) {
	if len(p.guesses) == 0 {
		return
	}
	branches := p.branchNames(refs)
	var kept []string
	for _, g := range p.guesses {
		if slices.ContainsFunc(branches, func(branch string) bool { return git.MatchBranch(g.pattern, branch) }) {
			continue
		}
		meant := filter(filter(branches, g.fits), func(branch string) bool {
			_, protected := firstMatch(p.patterns, branch)
			return !protected
		})
		if len(meant) > 0 {
			kept = append(kept, meant...)
			p.warn(g.source, "%s; keeping %s, which it may have meant. Set %s to a name, with * for any text",
				g.mistake, some(meant), settings.Protect.Key)
		}
	}
	p.patterns = append(p.patterns, kept...)
}

// branchNames lists the names that branches have, here or on a remote.
func (p *protectSettings) branchNames(refs git.Refs) []string {
	var names []string
	for _, ref := range refs.Under(git.Heads) {
		names = append(names, git.ShortName(ref.Name))
	}
	for _, ref := range refs.Under(git.Remotes) {
		if ref.Target == "" {
			names = append(names, p.withoutRemote(git.ShortName(ref.Name)))
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *protectSettings) withoutRemote(tracking string) string {
	for _, remote := range p.remotes { // A remote's name may have a slash.
		if branch, found := strings.CutPrefix(tracking, remote+"/"); found {
			return branch
		}
	}
	_, branch, _ := strings.Cut(tracking, "/")
	return branch
}

// namesIn lists the words of a setting that could be branches.
func namesIn(config *git.Config, key string) []string {
	return append(namesInKey(config, key), settings.SplitPatterns(config.All(key))...)
}

// namesInKey finds the name in [branch "stable"], or on a line of its own, which git reads as a key that is true.
func namesInKey(config *git.Config, key string) []string {
	var names []string
	first, last := strings.Index(key, "."), strings.LastIndex(key, ".")
	if first < last {
		names = append(names, key[first+1:last])
	}
	if config.Get(key) == "true" {
		names = append(names, key[last+1:])
	}
	return names
}
