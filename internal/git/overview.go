package git

import (
	"context"
	"fmt"
)

// AheadBehind counts the commits that only tip has, and those that only base has. Both are -1 if git cannot tell.
func (r *Repo) AheadBehind(ctx context.Context, tip, base string) (ahead, behind int) {
	out, _ := r.Git("rev-list", "--count", "--left-right", tip+"..."+base, "--").Line(ctx)
	if _, err := fmt.Sscan(out, &ahead, &behind); err != nil {
		return -1, -1
	}
	return ahead, behind
}
