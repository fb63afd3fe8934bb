package git

import "context"

// LocalSideOf returns the local branch that a remote's base, such as origin/main, stands for.
// Its ID is "" if the name is no remote-tracking branch, or there is no such local branch.
func (r *Repo) LocalSideOf(ctx context.Context, name string) (Base, error) {
	// A remote's name may have a slash in it too, so every ending of the name is a candidate.
	var candidates []string
	for i, c := range name {
		if c == '/' {
			candidates = append(candidates, Heads+name[i+1:])
		}
	}
	if len(candidates) == 0 {
		return Base{}, nil
	}
	refs, err := r.Refs(ctx, append(candidates, Remotes+name)...)
	if err != nil || refs.Get(Remotes+name).ID == "" {
		return Base{}, err
	}
	for _, candidate := range candidates {
		if ref := refs.Get(candidate); ref.ID != "" {
			return Base{Ref: ref.Name, ID: ref.ID, Branch: ShortName(ref.Name)}, nil
		}
	}
	return Base{}, nil
}

// LocalSideAhead returns that local branch if it has all of the remote's base, which is at tip, and
// more. It counts the commits that it is ahead by. The count is 0 otherwise, or if git cannot tell.
func (r *Repo) LocalSideAhead(ctx context.Context, name, tip string) (local Base, ahead int) {
	local, err := r.LocalSideOf(ctx, name)
	if err != nil || local.ID == "" || local.ID == tip {
		return Base{}, 0
	}
	ahead, behind := r.AheadBehind(ctx, local.ID, tip)
	if behind != 0 {
		return Base{}, 0
	}
	return local, ahead
}
