package ledger

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"path"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// IDs hands out session IDs that are not in use.
type IDs struct{ taken map[string]bool }

// IDs notes the IDs that the ledger, its trash, or a remote-tracking branch
// under the sessions' prefix has.
func (l *Ledger) IDs(ctx context.Context, prefix string) (*IDs, error) {
	refs, err := l.repo.Refs(ctx, sessionRefs, cloneRefs, git.Remotes)
	if err != nil {
		return nil, err
	}
	taken := map[string]bool{}
	for _, ref := range refs {
		if !strings.HasPrefix(ref.Name, git.Remotes) {
			taken[path.Base(ref.Name)] = true
			continue
		}
		// A remote's name may itself contain slashes, so the branch can start after any of them.
		parts := strings.Split(git.ShortName(ref.Name), "/")
		for start := 1; start < len(parts); start++ {
			if name, ok := strings.CutPrefix(strings.Join(parts[start:], "/"), prefix); ok {
				id, _, _ := strings.Cut(name, "-")
				taken[id] = true
			}
		}
	}
	runs, err := l.Runs(ctx, "")
	for _, run := range runs {
		for _, item := range run.Items {
			taken[item.Session] = true
		}
	}
	return &IDs{taken: taken}, err
}

// Next returns a free ID, and counts it as taken. An empty seed picks at random;
// any other gives the same ID for as long as that is free.
func (ids *IDs) Next(seed string) string {
	const letters, triesEachLength = "abcdefghjkmnpqrstuvwxyz", 20 // no i, l or o, which pass for digits
	if seed == "" {
		seed = randomHex(16)
	}
	random := rand.New(rand.NewChaCha8(sha256.Sum256([]byte(seed))))
	for try := 0; ; try++ {
		id := fmt.Sprintf("%c%c", letters[random.IntN(len(letters))], letters[random.IntN(len(letters))])
		for range 2 + try/triesEachLength {
			id += string(rune('0' + random.IntN(10)))
		}
		if !ids.taken[id] {
			ids.taken[id] = true
			return id
		}
	}
}

// FreeName returns name, with a suffix if one of this clone's sessions has it already.
func FreeName(sessions []Session, name string) string {
	taken := func(name string) bool {
		return slices.ContainsFunc(sessions, func(s Session) bool {
			return !s.Foreign && (s.Name == name || s.ID == name)
		})
	}
	free := name
	for n := 2; name != "" && taken(free); n++ {
		free = fmt.Sprintf("%s-%d", name, n)
	}
	return free
}
