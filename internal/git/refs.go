package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// Where branches and remote-tracking branches live.
const (
	Heads   = "refs/heads/"
	Remotes = "refs/remotes/"
)

// Ref is a full ref name and what it points at.
type Ref struct {
	Name   string
	ID     string
	Target string // set for a symbolic ref
}

// Refs is a snapshot of refs, sorted by name.
type Refs []Ref

// Refs lists the refs under the given prefixes.
func (r *Repo) Refs(ctx context.Context, prefixes ...string) (Refs, error) {
	if frozen, found := r.frozenRefsFor(ctx, prefixes); found {
		return frozen.under(prefixes)
	}
	args := []string{"for-each-ref", "--format=%(objectname) %(refname) %(symref)"}
	out, err := r.Git(append(args, prefixes...)...).Output(ctx)
	if err != nil {
		return nil, err
	}
	return parseRefs(string(out))
}

func parseRefs(out string) (Refs, error) {
	var refs Refs
	for line := range strings.Lines(out) {
		id, rest, _ := strings.Cut(line, " ")
		name, target, _ := strings.Cut(rest, " ")
		target, whole := strings.CutSuffix(target, "\n")
		if !whole || !IsID(id) {
			return nil, fmt.Errorf("git for-each-ref: unexpected line %q", line)
		}
		refs = append(refs, Ref{Name: name, ID: id, Target: target})
	}
	slices.SortFunc(refs, func(a, b Ref) int { return strings.Compare(a.Name, b.Name) })
	return refs, nil
}

func (refs Refs) search(name string) (int, bool) {
	return slices.BinarySearchFunc(refs, name, func(ref Ref, name string) int {
		return strings.Compare(ref.Name, name)
	})
}

// Get returns the ref of that full name, or the zero Ref.
func (refs Refs) Get(name string) Ref {
	if i, found := refs.search(name); found {
		return refs[i]
	}
	return Ref{}
}

// Under returns the refs whose names start with prefix.
func (refs Refs) Under(prefix string) Refs {
	start, _ := refs.search(prefix)
	end := start
	for end < len(refs) && strings.HasPrefix(refs[end].Name, prefix) {
		end++
	}
	return refs[start:end]
}

// ShortName drops refs/heads/ or refs/remotes/ from a ref's name.
func ShortName(ref string) string {
	if name, ok := strings.CutPrefix(ref, Heads); ok {
		return name
	}
	return strings.TrimPrefix(ref, Remotes)
}

// ValidBranchName applies git's rules for branch names, without a process.
func ValidBranchName(name string) bool {
	if name == "" || name == "HEAD" || name[0] == '-' || strings.HasSuffix(name, ".") {
		return false
	}
	forbidden := func(c rune) bool { return c <= ' ' || c == 0x7f || strings.ContainsRune(`~^:?*[\`, c) }
	if strings.Contains(name, "..") || strings.Contains(name, "@{") || strings.ContainsFunc(name, forbidden) {
		return false
	}
	for part := range strings.SplitSeq(name, "/") {
		if part == "" || part[0] == '.' || strings.HasSuffix(part, ".lock") {
			return false
		}
	}
	return true
}

// RefUpdate moves a ref from Old to New. An empty Old means that the ref must
// not exist, and an empty New deletes it: no write is ever unchecked.
type RefUpdate struct {
	Name, Old, New string
}

// instruction spells the update for `git update-ref -z --stdin`.
func (u RefUpdate) instruction() (string, error) {
	if !strings.HasPrefix(u.Name, "refs/") || !ValidBranchName(u.Name) {
		return "", fmt.Errorf("%q is not a valid ref name", u.Name)
	}
	// Git checks a ref's old value only where one is given.
	var expected string
	//safety:false a ref goes only at the judged commit
	//safety:false a ref moves only from what was read
	if IsID(u.Old) {
		expected = u.Old
	}
	switch {
	case u.Old == "" && IsID(u.New):
		return "create " + u.Name + "\x00" + u.New + "\x00", nil
	case IsID(u.Old) && u.New == "":
		return "delete " + u.Name + "\x00" + expected + "\x00", nil
	case IsID(u.Old) && IsID(u.New):
		return "update " + u.Name + "\x00" + u.New + "\x00" + expected + "\x00", nil
	}
	return "", fmt.Errorf("update %s: %q to %q are not object IDs", u.Name, u.Old, u.New)
}

// UpdateRefs makes all the updates or none.
func (r *Repo) UpdateRefs(ctx context.Context, reason string, updates ...RefUpdate) error {
	if len(updates) == 0 {
		return nil
	}
	var script bytes.Buffer
	script.WriteString("start\x00")
	for _, update := range updates {
		instruction, err := update.instruction()
		if err != nil {
			return err
		}
		script.WriteString(instruction)
	}
	script.WriteString("commit\x00")
	out, err := r.Git("update-ref", "--no-deref", "-m", "shepherd: "+reason, "-z", "--stdin").
		Config("core.filesRefLockTimeout=1000", "core.packedRefsTimeout=10000", "reftable.lockTimeout=10000").
		Config(r.hookSwitches(ctx)...).Stdin(script.Bytes()).Output(ctx)
	if err == nil && !bytes.Contains(out, []byte("commit: ok")) {
		return errors.New("git update-ref: the transaction was not committed")
	}
	return err
}

// UpdateGroups applies each group all-or-nothing, and returns an error for each.
// It is one transaction unless a group fails, and then the others still go ahead.
func (r *Repo) UpdateGroups(ctx context.Context, reason string, groups [][]RefUpdate) []error {
	errs := make([]error, len(groups))
	for {
		var pending []RefUpdate
		for i, group := range groups {
			if errs[i] == nil {
				pending = append(pending, group...)
			}
		}
		err := r.UpdateRefs(ctx, reason, pending...)
		if err == nil {
			return errs
		}
		blamed := false
		isBlamed := func(update RefUpdate) bool { return blames(err, update.Name) }
		for i, group := range groups {
			if errs[i] == nil && slices.ContainsFunc(group, isBlamed) {
				errs[i] = err
				blamed = true
			}
		}
		if blamed {
			continue
		}
		for i := range errs {
			if errs[i] == nil {
				errs[i] = err
			}
		}
		return errs
	}
}

// Resolve returns the commit that a revision names, or "" if it names none.
// HEAD is that of the worktree that Open was called in.
func (r *Repo) Resolve(ctx context.Context, revision string) (string, error) {
	id, err := r.Git("rev-parse", "--verify", "--quiet", "--end-of-options", revision+"^{commit}").
		at(r.GitDir).Line(ctx)
	// For a reflog entry that does not exist, git dies without a word.
	if failedSilently(err) || (err == nil && !IsID(id)) {
		return "", nil
	}
	return id, err
}

// RefWritten returns a time that is no earlier than the ref's last change. It is
// the fallback for a ref that has no reflog.
func (r *Repo) RefWritten(name string) time.Time {
	for _, file := range []string{name, "packed-refs", "reftable/tables.list"} {
		if info, err := os.Stat(filepath.Join(r.CommonDir, file)); err == nil {
			return info.ModTime()
		}
	}
	return time.Now()
}
