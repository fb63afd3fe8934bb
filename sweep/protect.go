package sweep

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
)

const teamConfig = ".shepherdconfig"

// protection is what holds a branch whatever it contains.
type protection struct {
	roles    map[string]string // by branch: what it is to the repository
	patterns []string
	config   *git.Config
}

func (s *Sweeper) protection(ctx context.Context, f *facts) (protection, error) {
	p := protection{roles: map[string]string{}, config: f.config}
	for _, ref := range f.refs {
		if ref.Target == "" {
			continue
		}
		if branch, local := strings.CutPrefix(ref.Name, git.Heads); local {
			p.roles[branch], p.roles[git.ShortName(ref.Target)] = "an alias of "+git.ShortName(ref.Target), "the target of the alias "+branch
		} else {
			p.roles[git.BaseAt(f.config, f.refs, ref.Target).Branch] = "the default branch"
		}
	}
	bases := []git.Base{f.base}
	if s.Policy.Base != "" {
		usual, _ := s.repo.FindBase(ctx, f.config, f.refs, "") // with --base there need not be one
		bases = append(bases, usual)
	}
	if f.config.Get("shepherd.base") != "" {
		usual, _ := s.repo.DefaultBranch(ctx, f.config, f.refs)
		bases = append(bases, usual)
	}
	if head := s.repo.BareHead(ctx, f.config); head != "" {
		p.roles[head] = "the default branch"
	}
	for i, base := range slices.Backward(bases) {
		if p.roles[base.Branch] = "the default branch"; i == 0 {
			p.roles[base.Branch] = "the base"
		}
	}
	if f.base.Branch == "" {
		// A base that is only a commit may be kept by nothing but a branch that stands on it.
		for _, ref := range f.refs.Under(git.Heads) {
			if ref.ID == f.base.ID {
				p.roles[git.ShortName(ref.Name)] = "at the base"
			}
		}
	}
	var err error
	p.patterns, err = s.protectPatterns(ctx, bases)
	return p, err
}

// protectPatterns adds those that the bases have committed. That file can do nothing but protect.
func (s *Sweeper) protectPatterns(ctx context.Context, bases []git.Base) ([]string, error) {
	if err := checkPatterns("--protect", s.Policy.Protect); err != nil {
		return nil, err
	}
	patterns := slices.Concat(alwaysProtected, s.Policy.Protect)
	for _, base := range bases {
		if base.ID == "" {
			continue
		}
		source := base.Name() + ":" + teamConfig
		config, err := s.repo.CommittedConfig(ctx, base.ID, teamConfig)
		if err != nil {
			return nil, fmt.Errorf("cannot read %s (%w); mend it on that branch", source, err)
		}
		found := splitPatterns(config.All("shepherd.protect"))
		if err := checkPatterns(source, found); err != nil {
			return nil, err
		}
		patterns = append(patterns, found...)
	}
	for i, pattern := range patterns {
		patterns[i] = strings.TrimPrefix(pattern, git.Heads)
	}
	return patterns, nil
}

func (p protection) holds(branch string) []Hold {
	if branch == "" {
		return nil
	}
	if role := p.roles[branch]; role != "" {
		return []Hold{{CodeProtected, "it is " + role, "nothing: it is always kept"}}
	}
	if pattern, matched := firstMatch(p.patterns, branch); matched {
		return []Hold{{CodeProtected, "protected by the pattern " + pattern, "to remove it, use `git branch -D`"}}
	}
	key := "branch." + branch + ".deleteMerged"
	if allowed, _ := p.config.Bool(key, true); !allowed {
		return []Hold{{CodeProtected, "protected by " + key, "`git config --unset " + quote(key) + "`"}}
	}
	if !utf8.ValidString(branch) || !git.ValidBranchName(branch) {
		return []Hold{{CodeProtected, "its name cannot be written to a trash record", "rename it with `git branch -m`"}}
	}
	return nil
}

// restoredItems indexes what undo brought back, by branch or session, and tip.
func restoredItems(runs []ledger.Run) map[[2]string]bool {
	restored := map[[2]string]bool{}
	for _, run := range runs {
		for _, item := range run.Items {
			if item.Undo == "" {
				continue
			}
			if item.Branch != "" {
				restored[[2]string{git.Heads + item.Branch, item.Tip}] = true
			}
			if item.Session != "" {
				restored[[2]string{item.Session, item.Tip}] = true
			}
		}
	}
	return restored
}

func restoredHolds(restored map[[2]string]bool, sub *subject) []Hold {
	if sub.named || !restored[[2]string{git.Heads + sub.Branch, sub.Tip}] && (sub.Session == nil || !restored[[2]string{sub.Session.ID, sub.Tip}]) {
		return nil
	}
	return []Hold{{CodeRestored, "undo brought it back", "name it to reap it again: `git shepherd reap " + quote(sub.Name()) + "`"}}
}
