package git

import (
	"context"
	"slices"
	"strings"
)

// List asks the remote for the refs that match the patterns.
func (rm *Remote) List(ctx context.Context, patterns ...string) (Refs, error) {
	out, err := rm.command(slices.Concat([]string{"ls-remote", "--refs", "--", rm.Name}, patterns)...).Output(ctx)
	if err != nil {
		return nil, rm.unreachable("list", err)
	}
	return parseRefs(strings.NewReplacer("\t", " ", "\n", " \n").Replace(string(out)))
}
