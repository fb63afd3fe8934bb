package git

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/gitshepherd/git-shepherd/internal/settings"
)

// Base is where work lands.
type Base struct {
	Ref    string // a full ref name, or the revision as typed if it is no branch
	ID     string
	Remote string // set for a remote-tracking branch
	Branch string // its name as a branch, here or on Remote
}

// Name is the base as a person would type it.
func (b Base) Name() string { return ShortName(b.Ref) }

const nameTheBase = "name it with --base REF, or `git config shepherd.base REF`"

// Survey reads the settings and the branches, and finds the base as FindBase does.
func (r *Repo) Survey(ctx context.Context, baseName string) (config *Config, refs Refs, base Base, err error) {
	var group errgroup.Group
	group.Go(func() (err error) {
		config, err = r.Config(ctx)
		return err
	})
	group.Go(func() (err error) {
		refs, err = r.Refs(ctx, Heads, Remotes)
		return err
	})
	if err := group.Wait(); err != nil {
		return config, refs, Base{}, err
	}
	base, err = r.FindBase(ctx, config, refs, baseName)
	return config, refs, base, err
}

// UsualBase is FindBase with no name, for a caller in a hurry that has no use for the branches.
func (r *Repo) UsualBase(ctx context.Context, config *Config) (Base, error) {
	if settings.Base.Value(config) == "" {
		refs, err := r.Refs(ctx, Remotes)
		if base, _ := r.DefaultBranch(ctx, config, refs); base.Remote != "" || err != nil {
			return base, err
		}
	}
	refs, err := r.Refs(ctx, Heads, Remotes)
	if err != nil {
		return Base{}, err
	}
	return r.FindBase(ctx, config, refs, "")
}

// FindBase returns the base that new work starts from: name, else shepherd.base, else the
// default branch. Refs must hold the branches and the remote-tracking branches.
func (r *Repo) FindBase(ctx context.Context, config *Config, refs Refs, name string) (Base, error) {
	source := "--base"
	if name == "" {
		configured, err := r.ConfiguredBases(ctx, config)
		if err != nil {
			return Base{}, err
		}
		name = StartingBase(configured)
		source = settings.Base.Key
	}
	if name == "" {
		return r.DefaultBranch(ctx, config, refs)
	}
	for _, full := range []string{Heads + name, Remotes + name, Remotes + name + "/HEAD", name} {
		if base := BaseAt(config, refs, full); base.ID != "" {
			return base, nil
		}
	}
	id, err := r.Resolve(ctx, name)
	if err != nil {
		return Base{}, err
	}
	if id == "" {
		return Base{}, fmt.Errorf(
			"%s %q is not a branch or commit here; fetch it, or pick one from `git branch --all`", source, name)
	}
	// HEAD, @{-1} and heads/x are branches too.
	full, _ := r.Git("rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", name).
		at(r.GitDir).Line(ctx)
	if base := BaseAt(config, refs, full); base.ID == id {
		return base, nil
	}
	return Base{Ref: name, ID: id}, nil
}

// Pin returns how a lease names the base for good.
func (b Base) Pin() string {
	if b.Branch == "" && b.Remote == "" {
		return b.ID
	}
	return b.Ref
}

// PinnedBase returns the base that Pin named, or usual if that branch is gone.
func PinnedBase(config *Config, refs Refs, pin string, usual Base) Base {
	if IsID(pin) {
		return Base{Ref: Short(pin), ID: pin}
	}
	if base := BaseAt(config, refs, pin); base.ID != "" {
		return base
	}
	return usual
}

// BaseAt describes the branch with that full name. Its ID is "" if there is none.
func BaseAt(config *Config, refs Refs, full string) Base {
	ref := refs.Get(full)
	if ref.Target != "" {
		ref = refs.Get(ref.Target)
	}
	base := Base{Ref: ref.Name, ID: ref.ID}
	if branch, ok := strings.CutPrefix(ref.Name, Heads); ok {
		base.Branch = branch
	}
	for _, remote := range config.Remotes() {
		if branch, ok := strings.CutPrefix(ref.Name, Remotes+remote+"/"); ok && len(remote) > len(base.Remote) {
			base.Remote = remote
			base.Branch = branch
		}
	}
	return base
}

// DefaultBranch returns the remote's default branch, else the local one.
func (r *Repo) DefaultBranch(ctx context.Context, config *Config, refs Refs) (Base, error) {
	var found []Base
	fetched := false
	for _, remote := range config.Remotes() {
		prefix := Remotes + remote + "/"
		fetched = fetched || len(refs.Under(prefix)) > 0
		if base := DefaultOn(config, refs, remote); base.ID != "" {
			found = append(found, base)
		}
	}
	switch {
	case len(found) > 0:
		return r.chooseRemote(ctx, config, found)
	case fetched:
		return Base{}, errors.New("cannot tell the remote's default branch; " + nameTheBase)
	case len(refs.Under(Heads)) == 0:
		return Base{}, errors.New("this repository has no commits on any branch yet; make a first commit, or fetch")
	}
	return r.localDefault(ctx, config, refs)
}

// ForkSource is the usual name of the remote that origin was forked from.
const ForkSource = "upstream"

// DefaultOn returns one remote's default branch. Its ID is "" if that is not known.
func DefaultOn(config *Config, refs Refs, remote string) Base {
	prefix := Remotes + remote + "/"
	if base := BaseAt(config, refs, prefix+"HEAD"); base.ID != "" {
		return base
	}
	return usualDefault(config, refs, prefix)
}

// usualDefault finds the one branch under prefix that has a default branch's name.
func usualDefault(config *Config, refs Refs, prefix string) Base {
	var found Base
	for _, name := range []string{config.Get("init.defaultBranch"), "main", "master", "trunk"} {
		base := BaseAt(config, refs, prefix+name)
		if found.ID == "" {
			found = base
		} else if base.ID != "" && base.ID != found.ID {
			return Base{} // a guess between main and master could prove the wrong thing
		}
	}
	return found
}

func (r *Repo) chooseRemote(ctx context.Context, config *Config, found []Base) (Base, error) {
	on := func(remote string) Base {
		if i := slices.IndexFunc(found, func(b Base) bool { return b.Remote == remote }); i >= 0 {
			return found[i]
		}
		return Base{}
	}
	for _, base := range found {
		followed, _ := config.Upstream(base.Branch)
		// A clone follows origin by itself. Following another remote was somebody's choice.
		chosen := followed == base.Remote && followed != "origin"
		if len(found) == 1 || chosen {
			return base, nil
		}
	}
	origin := on("origin")
	upstream := on(ForkSource)
	switch {
	case origin.ID != "" && upstream.ID != "":
		// Work lands upstream, unless the fork's default branch has a life of its own. Merges only keep it in step.
		own, err := r.Git("rev-list", "--no-merges", "--max-count=1", origin.ID, "^"+upstream.ID, "--").Line(ctx)
		if own == "" && err == nil {
			return upstream, nil
		}
		return origin, err
	case origin.ID != "":
		return origin, nil
	case upstream.ID != "":
		return upstream, nil
	}
	return Base{}, fmt.Errorf("both %s and %s could be the base; %s", found[0].Name(), found[1].Name(), nameTheBase)
}

func (r *Repo) localDefault(ctx context.Context, config *Config, refs Refs) (Base, error) {
	head, err := r.Git("symbolic-ref", "--quiet", "HEAD").Line(ctx)
	if err != nil && !SaidNo(err) {
		return Base{}, err
	}
	current := BaseAt(config, refs, head)
	if bare, _ := config.Bool("core.bare", false); bare && current.ID != "" {
		return current, nil
	}
	if base := usualDefault(config, refs, Heads); base.ID != "" {
		return base, nil
	}
	prefix := Heads + SessionPrefix(config)
	others := slices.ContainsFunc(refs.Under(Heads), func(ref Ref) bool {
		return ref.Name != head && !strings.HasPrefix(ref.Name, prefix)
	})
	if current.ID != "" && !others {
		return current, nil
	}
	return Base{}, errors.New("cannot tell which branch work lands on; " + nameTheBase)
}

// BareHead returns the branch that a bare repository's HEAD names, or "".
func (r *Repo) BareHead(ctx context.Context, config *Config) string {
	if bare, _ := config.Bool("core.bare", false); !bare {
		return ""
	}
	head, _ := r.Git("symbolic-ref", "--quiet", "HEAD").Line(ctx)
	return strings.TrimPrefix(head, Heads)
}

// SessionPrefix is what the names of sessions' branches start with.
func SessionPrefix(config *Config) string { return settings.Prefix.Value(config) }
