package git

import (
	"context"
	"slices"
	"strconv"
	"strings"
)

// Listing is what a remote says of its refs at one moment.
type Listing struct {
	Refs Refs
	// DefaultBranch is the branch that the remote's HEAD names. It is "" if HEAD was not asked for, or names none.
	DefaultBranch string
	// Aliases has the target of each symbolic branch, by the branch. Only protocol version 2 tells of them.
	Aliases map[string]string
}

// Listing asks the remote for the refs that match the patterns. A tag is given with the commit that it names.
func (rm *Remote) Listing(ctx context.Context, patterns ...string) (Listing, error) {
	args := slices.Concat([]string{"ls-remote", "--symref", "--", rm.Name}, patterns)
	out, err := rm.command(args...).Output(ctx)
	if err != nil {
		return Listing{}, rm.explain("list", err)
	}
	return parseListing(string(out)), nil
}

func parseListing(out string) Listing {
	listing := Listing{Aliases: map[string]string{}}
	for line := range strings.SplitSeq(out, "\n") {
		value, name, _ := strings.Cut(line, "\t")
		target, symbolic := strings.CutPrefix(value, "ref: ")
		last := len(listing.Refs) - 1
		switch {
		case symbolic && name == "HEAD" && strings.HasPrefix(target, Heads):
			listing.DefaultBranch = ShortName(target)
		case symbolic && strings.HasPrefix(name, Heads):
			listing.Aliases[ShortName(name)] = ShortName(target)
		case !IsID(value) || !strings.HasPrefix(name, "refs/"):
			// HEAD's commit, or the target of another symbolic ref.
		case last >= 0 && name == listing.Refs[last].Name+"^{}":
			listing.Refs[last].ID = value
		default:
			listing.Refs = append(listing.Refs, Ref{Name: name, ID: value})
		}
	}
	slices.SortFunc(listing.Refs, func(a, b Ref) int { return strings.Compare(a.Name, b.Name) })
	return listing
}

// List asks the remote for the refs that match the patterns.
func (rm *Remote) List(ctx context.Context, patterns ...string) (Refs, error) {
	listing, err := rm.Listing(ctx, patterns...)
	return listing.Refs, err
}

// Head asks the remote for its default branch. It is "" if the remote names none.
func (rm *Remote) Head(ctx context.Context) (string, error) {
	listing, err := rm.Listing(ctx, "HEAD")
	return listing.DefaultBranch, err
}

// requestNamespaces are where forges keep the head of each pull or merge request, as NAMESPACE/NUMBER/head.
var requestNamespaces = []string{"refs/pull/", "refs/merge-requests/"}

// RequestPatterns returns the patterns with which a listing includes the heads of requests.
func RequestPatterns() []string {
	var patterns []string
	for _, namespace := range requestNamespaces {
		patterns = append(patterns, namespace+"*/head")
	}
	return patterns
}

// RequestHeads returns the heads of the requests among a remote's refs, by number.
func (refs Refs) RequestHeads() map[int]Ref {
	heads := map[int]Ref{}
	for _, namespace := range requestNamespaces {
		for _, ref := range refs.Under(namespace) {
			if number := requestNumber(ref.Name); number > 0 {
				heads[number] = ref
			}
		}
	}
	return heads
}

// requestNumber returns the number of the request whose head a ref is, or 0.
func requestNumber(ref string) int {
	for _, namespace := range requestNamespaces {
		if rest, found := strings.CutPrefix(ref, namespace); found {
			number, err := strconv.Atoi(strings.TrimSuffix(rest, "/head"))
			if err == nil && number > 0 {
				return number
			}
		}
	}
	return 0
}
