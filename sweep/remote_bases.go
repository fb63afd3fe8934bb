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

// findRemoteBases takes the policy's bases or, without any, those of the settings and the team's file.
// It accepts only branches of the remote itself: what another repository has proves nothing there.
func (s *Sweeper) findRemoteBases(ctx context.Context, f *remoteFacts, defaultBase git.Base) error {
	names := s.Policy.baseNames()
	chosen := len(names) > 0
	if !chosen {
		configured, err := s.repo.ConfiguredBases(ctx, f.config)
		if err != nil {
			return err
		}
		// A setting that names another remote's branch is meant for sweeps of the clone.
		names = slices.DeleteFunc(configured, f.isOnAnotherRemote)
	}

	starting := git.StartingBase(names)
	first := f.basesNamed(starting, defaultBase)
	if len(first) == 0 {
		return f.errNoBase(starting)
	}
	f.base = first[0]
	f.bases = first
	for _, name := range names {
		named := f.basesNamed(name, defaultBase)
		if chosen && len(named) == 0 {
			return f.errNoBase(name)
		}
		f.addBases(named)
	}
	if chosen || defaultBase.ID == "" {
		return nil
	}

	team, err := s.repo.CommittedConfig(ctx, defaultBase.ID, git.TeamConfig)
	if err != nil {
		return fmt.Errorf("cannot read %s:%s (%w); mend it on that branch", defaultBase.Name(), git.TeamConfig, err)
	}
	for _, name := range team.All(settings.Base.Key) {
		f.addBases(f.basesNamed(git.TeamBaseBranch(f.config, name), defaultBase))
	}
	return nil
}

func (f *remoteFacts) errNoBase(name string) error {
	return fmt.Errorf("the base, %q, is not among the branches of %s; name one with --base BRANCH, or in %s",
		cmp.Or(name, "HEAD"), f.remote.Name, settings.Base.Key)
}

func (f *remoteFacts) isOnAnotherRemote(name string) bool {
	onAnother := slices.ContainsFunc(f.config.Remotes(), func(remote string) bool {
		return remote != f.remote.Name && strings.HasPrefix(git.ShortName(name), remote+"/")
	})
	return onAnother && f.tipOf(name) == ""
}

// basesNamed returns the branches that a name or a pattern stands for. An empty name is the default branch.
func (f *remoteFacts) basesNamed(name string, defaultBase git.Base) []git.Base {
	name = git.ShortName(name)
	if name == "" || name == f.remote.Name || name == f.remote.Name+"/HEAD" {
		name = defaultBase.Branch
	}
	var bases []git.Base
	for _, pattern := range []string{name, strings.TrimPrefix(name, f.remote.Name+"/")} {
		for _, ref := range f.refs {
			if git.MatchBranch(pattern, strings.TrimPrefix(ref.Name, f.trackingPrefix())) {
				bases = append(bases, git.BaseAt(f.config, f.refs, ref.Name))
			}
		}
		if len(bases) > 0 {
			break
		}
	}
	return bases
}

func (f *remoteFacts) addBases(bases []git.Base) {
	for _, base := range bases {
		if !slices.Contains(f.bases, base) {
			f.bases = append(f.bases, base)
		}
	}
}

func (f *remoteFacts) baseIDs() []string { return git.BaseIDs(f.bases) }
