package sweep

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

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
}

type patternList struct {
	source   string
	patterns []string
}

// readRemoteSettings finds the bases, the protected branches and the limits.
func (s *Sweeper) readRemoteSettings(
	ctx context.Context, f *remoteFacts, defaultBranch string, options RemoteOptions,
) error {
	defaultBase := git.BaseAt(f.config, f.refs, f.trackingPrefix()+defaultBranch)
	base, err := f.findBase(s.Policy.Base, defaultBase)
	if err != nil {
		return err
	}
	f.base = base
	f.bases = []git.Base{base}

	// The default branch's settings count too, when the base is another.
	withSettings := slices.Compact([]git.Base{f.base, defaultBase})
	protect, err := s.readProtectSettings(ctx, withSettings)
	if err != nil {
		return err
	}
	roles := map[string]string{defaultBranch: defaultBranchRole}
	for _, base := range f.bases {
		roles[base.Branch] = "the base"
	}
	f.protected = protection{roles: roles, patterns: protect.patterns, config: f.config, faults: protect.faults}
	return s.readLimits(ctx, f, withSettings, options)
}

// findBase accepts only a branch of the remote itself: what other repositories have proves nothing there.
func (f *remoteFacts) findBase(chosen string, defaultBase git.Base) (git.Base, error) {
	name := cmp.Or(chosen, settings.Base.Value(f.config))
	if name == "" || name == f.remote.Name || git.ShortName(name) == f.remote.Name+"/HEAD" {
		name = defaultBase.Ref
	}
	for _, full := range []string{f.trackingPrefix() + strings.TrimPrefix(name, git.Heads), git.Remotes + name, name} {
		if base := git.BaseAt(f.config, f.refs, full); base.ID != "" {
			return base, nil
		}
	}

	// A setting that names another remote's branch is meant for sweeps of the clone.
	onAnotherRemote := slices.ContainsFunc(f.config.Remotes(), func(remote string) bool {
		return remote != f.remote.Name && strings.HasPrefix(git.ShortName(name), remote+"/")
	})
	if chosen == "" && onAnotherRemote && defaultBase.ID != "" {
		return defaultBase, nil
	}
	return git.Base{}, fmt.Errorf("the base, %q, is not among the branches of %s; name one with --base BRANCH, or in %s",
		cmp.Or(name, "HEAD"), f.remote.Name, settings.Base.Key)
}

func (f *remoteFacts) baseIDs() []string {
	var ids []string
	for _, base := range f.bases {
		ids = append(ids, base.ID)
	}
	return ids
}

// baseAt returns the base that is at a commit, or else the first base.
func (f *remoteFacts) baseAt(commit string) git.Base {
	for _, base := range f.bases {
		if base.ID == commit {
			return base
		}
	}
	return f.base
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
		// A team that misspelt a limit, or asked for a source here, believes in a guard that is not there.
		for _, fault := range settings.CheckTeamFile(config) {
			//safety:false a mistake in the team's file stops a sweep of the remote
			if f.meansGuard(fault.Key) {
				return fmt.Errorf("%s:%s: %s", base.Name(), teamConfig, fault.Detail)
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
