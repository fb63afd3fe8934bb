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
}

// CheckProtection returns the mistakes in protection that a plan would warn of, without
// making the plan. It adds the other lines of the team's file that have no effect.
func (s *Sweeper) CheckProtection(ctx context.Context) (warnings []error, err error) {
	f := &facts{}
	f.config, f.refs, f.base, err = s.repo.Survey(ctx, s.Policy.Base)
	if err != nil {
		return nil, err
	}
	read, err := s.readProtectSettings(ctx, s.protectedBases(ctx, f))
	if err != nil {
		return read.faults, err
	}
	more, err := s.teamFileFaults(ctx, f.base, read.patterns)
	return append(read.faults, more...), err
}

// readProtectSettings reads the user's settings, the policy, and the file that each of the bases has committed.
func (s *Sweeper) readProtectSettings(ctx context.Context, bases []git.Base) (protectSettings, error) {
	read := protectSettings{remotes: s.config.Remotes(), patterns: slices.Clone(git.LongLivedBranches)}
	// The user's settings count even for a policy that was not made from them.
	if err := read.addConfig("git config", s.config, "shepherd."); err != nil {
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
		if err := read.addConfig(source, config, ""); err != nil {
			return read, err
		}
	}
	return read, nil
}

// addConfig adds shepherd.protect, and those keys under prefix that are misspellings of it.
func (p *protectSettings) addConfig(source string, config *git.Config, prefix string) error {
	for _, key := range config.KeysUnder(prefix) {
		if !meansProtect(key) {
			continue
		}
		if key != settings.Protect.Key {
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
		switch meant := p.meaningOf(pattern); {
		case meant != pattern:
			p.patterns = append(p.patterns, meant)
			p.warn(source, "the pattern %s is read as %s; write that instead", pattern, meant)
		case strings.ContainsAny(pattern, "~:") || strings.HasPrefix(pattern, "^"):
			p.warn(source, "the pattern %s can match no branch; use a name, with * for any text", pattern)
		case strings.ContainsAny(pattern, "{}|") || strings.HasSuffix(pattern, "$"):
			p.warn(source, "the pattern %s takes {, }, | and $ as they stand; list the names, with * for any text",
				pattern)
		}
	}
	return nil
}

var listed = regexp.MustCompile(`^\[[^][]{2,}\]$`)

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
