package sweep

import (
	"context"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// protection is what holds a branch whatever it contains.
type protection struct {
	// roles says, by branch, what the branch is to the repository, such as "the base".
	roles    map[string]string
	patterns []string
	config   *git.Config
	// faults are the mistakes in the settings that gave the patterns.
	faults []error
}

const defaultBranchRole = "the default branch"

func (s *Sweeper) protection(ctx context.Context, f *facts) (protection, error) {
	bases := s.protectedBases(ctx, f)
	roles := aliasRoles(f)
	if head := s.repo.BareHead(ctx, f.config); head != "" {
		roles[head] = defaultBranchRole
	}
	for _, base := range bases {
		roles[base.Branch] = defaultBranchRole
	}
	for _, base := range s.furtherBases(ctx, f) {
		f.giveRole(roles, base, "a base")
	}
	f.giveRole(roles, f.base, "the base")
	read, err := s.readProtectSettings(ctx, f.refs, bases)
	return protection{roles: roles, patterns: read.patterns, config: f.config, faults: read.faults}, err
}

// giveRole protects the local branch of a base.
func (f *facts) giveRole(roles map[string]string, base git.Base, role string) {
	if base.Branch != "" {
		roles[base.Branch] = role
		return
	}
	// A base that is only a commit may be kept by nothing but a branch that stands on it.
	for _, ref := range f.refs.Under(git.Heads) {
		if ref.ID == base.ID {
			roles[git.ShortName(ref.Name)] = "at " + role
		}
	}
}

// furtherBases returns the bases beside the first: this sweep's, and the configured bases that it overrides.
func (s *Sweeper) furtherBases(ctx context.Context, f *facts) []git.Base {
	if len(s.Policy.baseNames()) == 0 {
		return f.moreBases
	}
	usual, _ := s.repo.FindBases(ctx, f.config, f.refs, nil) // They need not exist.
	return slices.Concat(f.moreBases, usual.All[min(len(usual.All), 1):])
}

// protectedBases returns this sweep's base, and those that it overrides.
// Those need not exist, and then they have no ID.
func (s *Sweeper) protectedBases(ctx context.Context, f *facts) []git.Base {
	bases := []git.Base{f.base}
	if len(s.Policy.baseNames()) > 0 {
		usual, _ := s.repo.FindBase(ctx, f.config, f.refs, "")
		bases = append(bases, usual)
	}
	if len(f.config.All(settings.Base.Key)) > 0 {
		defaultBranch, _ := s.repo.DefaultBranch(ctx, f.config, f.refs)
		bases = append(bases, defaultBranch)
	}
	return slices.Compact(bases)
}

// aliasRoles protects both ends of a symbolic branch, and the branch that each remote's HEAD names.
func aliasRoles(f *facts) map[string]string {
	roles := map[string]string{}
	for _, ref := range f.refs {
		if ref.Target == "" {
			continue
		}
		alias, isLocal := strings.CutPrefix(ref.Name, git.Heads)
		if !isLocal {
			roles[git.BaseAt(f.config, f.refs, ref.Target).Branch] = defaultBranchRole
			continue
		}
		giveAliasRoles(roles, alias, git.ShortName(ref.Target))
	}
	return roles
}

func giveAliasRoles(roles map[string]string, alias, target string) {
	roles[alias] = "an alias of " + target
	roles[target] = "the target of the alias " + alias
}

func (p protection) holds(branch string) []Hold {
	if branch == "" {
		return nil
	}
	hold := func(detail, remedy string) []Hold {
		return []Hold{{Code: CodeProtected, Detail: detail, Remedy: remedy}}
	}
	//safety:false the base and the default branch are held
	if role := p.roles[branch]; role != "" {
		return hold("it is "+role, "nothing: it is always kept")
	}
	//safety:false protected patterns are held
	if pattern, matched := firstMatch(p.patterns, branch); matched {
		return hold("protected by the pattern "+pattern, "to remove it, use `git branch -D`")
	}
	key := "branch." + branch + ".deleteMerged"
	// A value that is no boolean reads as false, and so protects.
	//safety:false deleteMerged=false holds
	if allowed, _ := p.config.Bool(key, true); !allowed {
		return hold("protected by "+key, "`git config --unset "+quote(key)+"`")
	}
	if !utf8.ValidString(branch) || !git.ValidBranchName(branch) {
		return hold("its name cannot be written to a trash record", "rename it with `git branch -m`")
	}
	return nil
}
