package sweep

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/xrash/smetrics"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

const teamConfig = git.TeamConfig

// protectSettings collects the patterns of protected branches.
//
// A mistake in these settings would delete a branch in silence. So where the
// meaning of a mistake is plain it protects all the same, and each is named.
type protectSettings struct {
	remotes  []string
	patterns []string
	faults   []error
	// misplaced are the faults that a sweep need not repeat each time.
	misplaced []error
	// guesses are checked against the branches once every pattern is known.
	guesses []guess
}

// CheckProtection returns the mistakes in protection that a plan would warn of, without
// making the plan. It adds the other lines of the team's file that have no effect, or none yet.
func (s *Sweeper) CheckProtection(ctx context.Context) (warnings []error, err error) {
	f := &facts{}
	f.config, f.refs, f.base, err = s.repo.Survey(ctx, s.Policy.Base)
	if err != nil {
		return nil, err
	}
	read, err := s.readProtectSettings(ctx, f.refs, s.protectedBases(ctx, f))
	if err != nil {
		return read.faults, err
	}
	more, err := s.uncommittedPatterns(ctx, f.base, read.patterns)
	return slices.Concat(read.faults, read.misplaced, more), err
}

// readProtectSettings reads the user's settings, the policy, and the file that each of the bases has committed.
func (s *Sweeper) readProtectSettings(ctx context.Context, refs git.Refs, bases []git.Base) (protectSettings, error) {
	read := protectSettings{remotes: s.config.Remotes(), patterns: slices.Clone(git.LongLivedBranches)}
	// The user's settings count even for a policy that was not made from them.
	if err := read.addUserConfig(s.config); err != nil {
		return read, err
	}
	if err := read.add("--protect", settings.SplitPatterns(s.Policy.Protect)); err != nil {
		return read, err
	}
	for _, base := range bases {
		//safety:true the team's patterns count
		if base.ID == "" {
			continue
		}
		source := base.Name() + ":" + teamConfig
		config, err := s.repo.CommittedConfig(ctx, base.ID, teamConfig)
		if err != nil {
			return read, fmt.Errorf("cannot read %s (%w); mend it on that branch", source, err)
		}
		if err := read.addTeamFile(source, config); err != nil {
			return read, err
		}
	}
	read.checkGuesses(refs)
	return read, nil
}

// addUserConfig reads our section of git's config, however its name is spelt.
func (p *protectSettings) addUserConfig(config *git.Config) error {
	const source = "git config"
	// None of git's own sections starts like these.
	keys := slices.Concat(config.KeysUnder("she"), config.KeysUnder("git-she"), config.KeysUnder("gitshe"))
	for _, key := range keys {
		if !settings.IsKey(key) && !meansProtect(key) {
			p.guessNames(source, key+" is not a setting", namesIn(config, key))
		}
	}
	return p.addKeys(source, config, keys)
}

// addKeys adds shepherd.protect, and those of the keys that are misspellings of it.
func (p *protectSettings) addKeys(source string, config *git.Config, keys []string) error {
	for _, key := range keys {
		if !meansProtect(key) {
			continue
		}
		if key != settings.Protect.Key {
			p.patterns = append(p.patterns, namesInKey(config, key)...)
			p.warn(source, "%s is not a setting, and is read as %s; rename it", key, settings.Protect.Key)
		}
		if err := p.add(source, settings.SplitPatterns(config.All(key))); err != nil {
			return err
		}
	}
	return nil
}

// meansProtect accepts keys such as shepherd.protected, shepard.protect and protect.branch.
func meansProtect(key string) bool {
	const word, mostSlips = "protect", 2
	name := key[strings.LastIndex(key, ".")+1:]
	return strings.Contains(key, word) || smetrics.WagnerFischer(name, word, 1, 1, 1) <= mostSlips
}

func (p *protectSettings) add(source string, patterns []string) error {
	if err := settings.CheckPatterns(patterns); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	for _, pattern := range patterns {
		pattern = strings.TrimPrefix(pattern, git.Heads)
		if slices.Contains(p.patterns, pattern) {
			continue
		}
		p.patterns = append(p.patterns, pattern)
		p.guessPattern(source, pattern)
		switch meant := p.meaningOf(pattern); {
		case meant != pattern:
			p.patterns = append(p.patterns, meant)
			p.warn(source, "the pattern %s is read as %s; write that instead", pattern, meant)
		case !git.ValidBranchName(wildcards.ReplaceAllString(pattern, "x")):
			p.warn(source, "the pattern %s can match no branch; use a name, with * for any text", pattern)
		case strings.ContainsAny(pattern, "{}|") || strings.HasSuffix(pattern, "$"):
			p.warn(source, "the pattern %s takes {, }, | and $ as they stand; list the names, with * for any text",
				pattern)
		}
	}
	return nil
}

var (
	listed    = regexp.MustCompile(`^\[[^][]{2,}\]$`)
	wildcards = regexp.MustCompile(`[*?]|\[[^]]*\]|\\.`)
)

// meaningOf takes from a pattern what people bring from other tools: quotes,
// a remote's name, or a slash that stands for all that is under it.
func (p *protectSettings) meaningOf(pattern string) string {
	// Brackets at the ends would match one letter, so they are those of a list, as in YAML.
	meant := pattern
	if listed.MatchString(meant) {
		meant = strings.Trim(meant, "[]")
	}
	meant = strings.Trim(meant, "'\"`‘’“”")
	meant = strings.TrimPrefix(meant, git.Heads)
	onRemote := strings.TrimPrefix(strings.TrimPrefix(meant, "refs/"), "remotes/")
	// A team's file may name the remote as its writer's clone does.
	for _, remote := range slices.Concat(p.remotes, []string{"origin"}) {
		if branch, found := strings.CutPrefix(onRemote, remote+"/"); found && strings.Trim(branch, "*") != "" {
			meant = branch
			break
		}
	}
	if strings.HasSuffix(meant, "/") {
		meant += "*"
	}
	return meant
}

func (p *protectSettings) warn(source, format string, args ...any) {
	p.faults = append(p.faults, fmt.Errorf("%s: %s", source, fmt.Sprintf(format, args...)))
}
