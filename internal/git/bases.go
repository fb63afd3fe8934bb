package git

import (
	"context"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// TeamConfig is the file in which a team commits its settings.
const TeamConfig = ".shepherdconfig"

// Bases are all the places where work may land. Work has landed when one of them has it.
type Bases struct {
	// All starts with the base that new work starts from.
	All []Base
	// Missing lists the configured bases that are not here.
	Missing []string
	// Warnings say which bases were left out, and what to do.
	Warnings []error
}

// IsPattern reports that the name of a base stands for all the branches that match it.
func IsPattern(name string) bool { return strings.ContainsAny(name, "*?[") }

// MatchBranch reports whether a pattern matches a branch's name. A star also matches slashes.
func MatchBranch(pattern, name string) bool {
	// Most patterns are plain names, or fail on the plain text that they start with.
	wildcard := strings.IndexAny(pattern, `*?[\`)
	if wildcard < 0 {
		return pattern == name
	}
	if !strings.HasPrefix(name, pattern[:wildcard]) {
		return false
	}
	flatten := func(text string) string { return strings.ReplaceAll(text, "/", "\x00") }
	matched, _ := path.Match(flatten(pattern), flatten(name))
	return matched
}

// LongLivedBranches are the names that teams give to the branches that work lands on.
var LongLivedBranches = []string{
	"main", "master", "trunk", "develop", "dev", "staging", "production", "gh-pages", "release/*",
}

// IsLongLived reports that a branch has one of those names.
func IsLongLived(branch string) bool {
	return slices.ContainsFunc(LongLivedBranches, func(pattern string) bool { return MatchBranch(pattern, branch) })
}

// StartingBase returns the last of the names that is no pattern, or "".
func StartingBase(names []string) string {
	for _, name := range slices.Backward(names) {
		if !IsPattern(name) {
			return name
		}
	}
	return ""
}

// FindBases resolves names or, with none, shepherd.base and the team's further bases.
// Refs must hold the branches and the remote-tracking branches.
func (r *Repo) FindBases(ctx context.Context, config *Config, refs Refs, names []string) (Bases, error) {
	starting := StartingBase(names)
	first, err := r.FindBase(ctx, config, refs, starting)
	if err != nil {
		return Bases{}, err
	}
	bases := Bases{All: []Base{first}}
	if len(names) == 0 {
		if err := r.addConfiguredBases(ctx, config, refs, &bases); err != nil {
			return Bases{}, err
		}
		return bases, r.addTeamBases(ctx, config, refs, &bases)
	}
	for _, name := range names {
		if name == starting {
			continue
		}
		named, err := r.basesNamed(ctx, config, refs, name)
		if err != nil {
			return Bases{}, err
		}
		if len(named) == 0 {
			return Bases{}, fmt.Errorf("the base %q matches no branch here; fetch it, or see `git branch --all`", name)
		}
		bases.add(named...)
	}
	return bases, nil
}

func (b *Bases) add(bases ...Base) {
	for _, base := range bases {
		if base.ID != "" && !slices.Contains(b.All, base) {
			b.All = append(b.All, base)
		}
	}
}

// basesNamed resolves one name or pattern. A pattern such as release/* also matches the remotes' branches.
func (r *Repo) basesNamed(ctx context.Context, config *Config, refs Refs, name string) ([]Base, error) {
	if !IsPattern(name) {
		base, err := r.FindBase(ctx, config, refs, name)
		return []Base{base}, err
	}
	if err := settings.CheckPatterns([]string{name}); err != nil {
		return nil, fmt.Errorf("the base %w", err)
	}
	var matching []Base
	for _, ref := range slices.Concat(refs.Under(Remotes), refs.Under(Heads)) {
		if ref.Target != "" {
			continue
		}
		base := BaseAt(config, refs, ref.Name)
		if MatchBranch(name, base.Ref) || MatchBranch(name, base.Name()) || MatchBranch(name, base.Branch) {
			matching = append(matching, base)
		}
	}
	return matching, nil
}

// ConfiguredBases returns the values of shepherd.base in the last config file that sets it,
// so that a repository's base replaces the user's global base, and does not join it.
func (r *Repo) ConfiguredBases(ctx context.Context, config *Config) ([]string, error) {
	values := config.All(settings.Base.Key)
	if len(values) < 2 {
		return slices.DeleteFunc(slices.Clone(values), func(value string) bool { return value == "" }), nil
	}
	out, err := r.Porcelain("config", "--show-origin", "-z", "--get-all", settings.Base.Key).Output(ctx)
	if err != nil {
		return nil, err
	}
	var names []string
	file := ""
	fields := strings.Split(string(out), "\x00")
	for i := 0; i+1 < len(fields); i += 2 {
		origin := fields[i]
		name := fields[i+1]
		// An empty value drops those before it, as in git's own lists.
		//safety:false a repository's bases replace the global bases
		if origin != file || name == "" {
			names = nil
		}
		if name != "" {
			names = append(names, name)
		}
		file = origin
	}
	return names, nil
}

func (r *Repo) addConfiguredBases(ctx context.Context, config *Config, refs Refs, bases *Bases) error {
	names, err := r.ConfiguredBases(ctx, config)
	if err != nil {
		return err
	}
	starting := StartingBase(names)
	for _, name := range names {
		if name == starting {
			continue
		}
		named, err := r.basesNamed(ctx, config, refs, name)
		switch {
		case err == nil:
			bases.add(named...)
		case IsPattern(name):
			return fmt.Errorf("%s: %w", settings.Base.Key, err)
		default:
			// Without this base, less is proved and nothing is lost.
			bases.Missing = append(bases.Missing, name)
			bases.Warnings = append(bases.Warnings, fmt.Errorf(
				"%s %q is not a branch here, and was left out; fetch it, or unset it", settings.Base.Key, name))
		}
	}
	return nil
}

// addTeamBases adds the bases that the default branch has committed. They are branches beside
// the default branch: on its remote, whatever the team calls that, or here if there is no remote.
func (r *Repo) addTeamBases(ctx context.Context, config *Config, refs Refs, bases *Bases) error {
	home := bases.All[0]
	if len(config.All(settings.Base.Key)) > 0 {
		home, _ = r.DefaultBranch(ctx, config, refs) // With no default branch, there is no team's file.
	}
	if home.ID == "" {
		return nil
	}
	source := home.Name() + ":" + TeamConfig
	team, err := r.CommittedConfig(ctx, home.ID, TeamConfig)
	if err != nil {
		return fmt.Errorf("cannot read %s (%w); mend it on that branch", source, err)
	}
	names := team.All(settings.Base.Key)
	if err := settings.CheckPatterns(names); err != nil {
		return fmt.Errorf("%s: %w", source, err)
	}
	prefix := Heads
	if home.Remote != "" {
		prefix = Remotes + home.Remote + "/"
	}
	for _, name := range names {
		pattern := TeamBaseBranch(config, name)
		found := false
		for _, ref := range refs.Under(prefix) {
			if ref.Target == "" && MatchBranch(pattern, strings.TrimPrefix(ref.Name, prefix)) {
				bases.add(BaseAt(config, refs, ref.Name))
				found = true
			}
		}
		if !found && home.Remote != "" && !config.fetchesBranch(home.Remote, pattern) {
			bases.Warnings = append(bases.Warnings, fmt.Errorf(
				"%s names the base %q, which this clone does not fetch; run `git remote set-branches --add %s %s`",
				source, pattern, QuoteWord(home.Remote), QuoteWord(pattern)))
		}
	}
	return nil
}

// TeamBaseBranch takes the remote's name from a base that a team's file names, and leaves a branch or a pattern.
func TeamBaseBranch(config *Config, name string) string {
	name = ShortName(name)
	for _, remote := range slices.Concat(config.Remotes(), []string{"origin", "upstream"}) {
		if branch, found := strings.CutPrefix(name, remote+"/"); found {
			return branch
		}
	}
	return name
}

// BaseIDs returns the commit of each base.
func BaseIDs(bases []Base) []string {
	ids := make([]string, len(bases))
	for i, base := range bases {
		ids[i] = base.ID
	}
	return ids
}

// BaseWithID returns the first of the bases that is at a commit, or else the first of all.
func BaseWithID(bases []Base, id string) Base {
	i := slices.IndexFunc(bases, func(base Base) bool { return base.ID == id })
	return bases[max(i, 0)]
}
