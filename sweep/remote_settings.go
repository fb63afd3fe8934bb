package sweep

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// remoteLimits narrows what a sweep of a remote may delete. Each source of
// settings can only narrow it further, so a flag never widens what a team allows.
type remoteLimits struct {
	// only has a list of patterns from each source. A branch must match every list.
	only []patternList
	// most is nil if there is no limit.
	most       *int
	mostSource string
	// grace and keep are what the team's file asks for. They count where the policy gives less.
	grace time.Duration
	keep  time.Duration
}

type patternList struct {
	source   string
	patterns []string
}

// readRemoteSettings finds the bases, the protected branches and the limits.
func (s *Sweeper) readRemoteSettings(
	ctx context.Context, f *remoteFacts, listing git.Listing, options RemoteOptions,
) error {
	defaultBranch := listing.DefaultBranch
	defaultBase := git.BaseAt(f.config, f.refs, f.trackingPrefix()+defaultBranch)
	if err := s.findRemoteBases(ctx, f, defaultBase); err != nil {
		return err
	}

	// The default branch's settings count too, when the base is another.
	withSettings := slices.Compact([]git.Base{f.base, defaultBase})
	protect, err := s.readProtectSettings(ctx, f.refs, withSettings)
	if err != nil {
		return err
	}
	roles := map[string]string{}
	// A push that deletes an alias deletes its target.
	for alias, target := range listing.Aliases {
		giveAliasRoles(roles, alias, target)
	}
	roles[defaultBranch] = defaultBranchRole
	for _, base := range f.bases {
		roles[base.Branch] = "the base"
	}
	f.protected = protection{roles: roles, patterns: protect.patterns, config: f.config, faults: protect.faults}
	return s.readLimits(ctx, f, withSettings, options)
}

// readLimits adds up the options, git config, and the file that each of the bases has committed.
func (s *Sweeper) readLimits(ctx context.Context, f *remoteFacts, bases []git.Base, options RemoteOptions) error {
	if len(options.Only) > 0 {
		if err := f.limits.addPatterns("--only", settings.SplitPatterns(options.Only)); err != nil {
			return err
		}
	}
	f.limits.addMost("--max", options.Max)
	if err := f.limits.addConfig("git config", f.config); err != nil {
		return err
	}
	for _, base := range bases {
		if base.ID == "" {
			continue
		}
		config, err := s.repo.CommittedConfig(ctx, base.ID, teamConfig)
		if err != nil {
			return err
		}
		if err := f.limits.addConfig(teamConfig, config); err != nil {
			return fmt.Errorf("%s:%s: %w", base.Name(), teamConfig, err)
		}
		if err := f.limits.addTimes(config); err != nil {
			return fmt.Errorf("%s:%s: %w", base.Name(), teamConfig, err)
		}
		// A team that misspelt a limit, or asked for a source here, believes in a guard that is not there.
		for _, fault := range settings.CheckTeamFile(config) {
			mistake := fmt.Errorf("%s:%s: %s", base.Name(), teamConfig, fault.Detail)
			//safety:false a mistake in the team's file stops a remote sweep
			if f.meansGuard(fault.Key) {
				return mistake
			}
			switch {
			case f.limits.outlasts(s.Policy, fault.Key):
				f.protected.faults = append(f.protected.faults,
					fmt.Errorf("%w; until then, a sweep of a remote keeps to the longer time", mistake))
			case meansProtect(fault.Key): // readProtectSettings has named it
			case f.config.Get(fault.Key) == "":
				f.protected.faults = append(f.protected.faults, mistake)
			}
		}
	}
	return nil
}

// meansGuard reports that a key which has no effect was plainly meant to make this sweep more careful.
func (f *remoteFacts) meansGuard(key string) bool {
	if key == settings.Forge.Key {
		return !settings.Forge.IsSet(f.config)
	}
	name := key[strings.LastIndex(key, ".")+1:]
	letters := string(slices.Sorted(slices.Values([]rune(name))))
	misspelt := letters == "lnoy" || letters == "amx"
	return misspelt || strings.Contains(name, "only") || strings.Contains(name, "max")
}

// addTimes reads a grace and a keep from the team's file. They belong in git
// config, but to ignore them would delete sooner than the team expects.
func (l *remoteLimits) addTimes(config *git.Config) error {
	if settings.Keep.IsSet(config) {
		keep, err := settings.Keep.Read(config)
		if err != nil {
			keep = math.MaxInt64 // It may say "forever", and trash that stays harms nobody.
		}
		l.keep = max(l.keep, keep)
	}
	if !settings.Grace.IsSet(config) {
		return nil
	}
	grace, err := settings.Grace.Read(config)
	l.grace = max(l.grace, grace)
	return err
}

// outlasts reports that key is the grace or the keep, and that the team asks for more of it than the policy gives.
func (l *remoteLimits) outlasts(policy Policy, key string) bool {
	return (key == settings.Grace.Key && l.grace > policy.Grace) || (key == settings.Keep.Key && l.keep > policy.Keep)
}

func (l *remoteLimits) addConfig(source string, config *git.Config) error {
	most, err := settings.Max.Read(config)
	if err != nil {
		return err
	}
	l.addMost(settings.Max.Key+" in "+source, most)
	if !settings.Only.IsSet(config) {
		return nil
	}
	patterns, err := settings.Only.Read(config)
	if err != nil {
		return err
	}
	return l.addPatterns(settings.Only.Key+" in "+source, patterns)
}

func (l *remoteLimits) addPatterns(source string, patterns []string) error {
	// An unset variable in a script must not come to mean "every branch".
	if len(patterns) == 0 {
		return fmt.Errorf("%s is empty; give a pattern such as 'feature/*', or leave it out", source)
	}
	if err := settings.CheckPatterns(patterns); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	for i, pattern := range patterns {
		patterns[i] = strings.TrimPrefix(pattern, git.Heads)
	}
	l.only = append(l.only, patternList{source: source, patterns: patterns})
	return nil
}

func (l *remoteLimits) addMost(source string, most *int) {
	if most != nil && (l.most == nil || *most < *l.most) {
		l.most = most
		l.mostSource = source
	}
}
