package ledger

import (
	"context"
	"fmt"
	"maps"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// notes maps the ID of each annotated commit to its note.
type notes map[string]file

// readNotes reads the notes of a notes commit, however git has fanned them out.
func (l *Ledger) readNotes(ctx context.Context, commit string) (notes, error) {
	if commit == "" {
		return notes{}, nil
	}
	out, err := l.repo.Git("ls-tree", "-r", "-z", "--full-tree", commit).Output(ctx)
	if err != nil {
		return nil, err
	}
	return parseNotes(string(out))
}

func parseNotes(listing string) (notes, error) {
	found := notes{}
	for record := range strings.SplitSeq(listing, "\x00") {
		if record == "" {
			continue
		}
		meta, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(meta)
		if len(fields) != 3 || !git.IsID(fields[2]) {
			return nil, fmt.Errorf("git ls-tree: unexpected record %q", record)
		}
		commit := strings.ReplaceAll(name, "/", "")
		if git.IsID(commit) && fields[1] == "blob" {
			found[commit] = file{name: commit, id: fields[2]}
		}
	}
	return found, nil
}

// notesAt reads a notes ref, with its shelter if it has one. The commit is that of ref itself.
func (l *Ledger) notesAt(ctx context.Context, ref string) (commit string, found notes, err error) {
	refs, err := l.repo.Refs(ctx, ref, shelterOf(ref))
	if err != nil {
		return "", nil, err
	}
	found, err = l.notesIn(ctx, refs, ref)
	return refs.Get(ref).ID, found, err
}

func (l *Ledger) notesIn(ctx context.Context, refs git.Refs, ref string) (notes, error) {
	found, err := l.readNotes(ctx, refs.Get(ref).ID)
	if err != nil || shelterOf(ref) == ref {
		return found, err
	}
	sheltered, err := l.readNotes(ctx, refs.Get(shelterOf(ref)).ID)
	maps.Copy(found, sheltered)
	return found, err
}

// shelterOf returns where this clone's marks go if the user fetches into refs/notes/.
//
// Git then takes our notes ref for a copy of the remote's. If we wrote to it, each
// `git pull` would fail on it, or overwrite it. So we leave that ref to git, and
// read both. A ref outside refs/notes/ is its own shelter.
func shelterOf(ref string) string {
	if name, ok := strings.CutPrefix(ref, "refs/notes/shepherd/"); ok {
		return "refs/shepherd/notes/" + name
	}
	return ref
}

// userFetchesInto reports that a plain `git fetch` of some remote can write ref.
func (l *Ledger) userFetchesInto(ctx context.Context, ref string) (bool, error) {
	config, err := l.repo.Config(ctx)
	if err != nil {
		return false, err
	}
	for _, remote := range config.Remotes() {
		for _, refspec := range config.All("remote." + remote + ".fetch") {
			_, destination, _ := strings.Cut(refspec, ":")
			start, end, isPattern := strings.Cut(destination, "*")
			if destination == ref || (isPattern && strings.HasPrefix(ref, start) && strings.HasSuffix(ref, end)) {
				return true, nil
			}
		}
	}
	return false, nil
}

func (n notes) spec(message string, parents ...string) commitSpec {
	spec := commitSpec{message: message}
	for _, parent := range parents {
		if parent != "" {
			spec.parents = append(spec.parents, parent)
		}
	}
	for _, note := range n {
		spec.files = append(spec.files, note)
	}
	return spec
}

// editNotes swaps a notes ref, since `git notes add` loses concurrent writes. The
// new commit has no parent: each mark carries its own time, and history would only grow.
func (l *Ledger) editNotes(ctx context.Context, ref, message string, edit func(notes) (changed bool, err error)) error {
	return retry(ctx, func() error {
		refs, err := l.repo.Refs(ctx, ref, shelterOf(ref))
		if err != nil {
			return err
		}
		found, err := l.notesIn(ctx, refs, ref)
		if err != nil {
			return err
		}
		changed, err := edit(found)
		if err != nil || !changed {
			return err
		}
		return l.writeNotes(ctx, refs, ref, found.spec(message))
	})
}

// writeNotes swaps ref, or its shelter, from what it is in refs.
func (l *Ledger) writeNotes(ctx context.Context, refs git.Refs, ref string, spec commitSpec) error {
	shelter := shelterOf(ref)
	sheltered := refs.Get(shelter).ID != ""
	if !sheltered {
		var err error
		sheltered, err = l.userFetchesInto(ctx, ref)
		if err != nil {
			return err
		}
	}
	old := refs.Get(ref).ID
	if !sheltered {
		_, err := l.swap(ctx, ref, old, spec)
		return err
	}
	// The shelter now has all of ref's marks. Ref may have left the remote's line, so git gets it afresh.
	var drop []git.RefUpdate
	if old != "" {
		drop = []git.RefUpdate{{Name: ref, Old: old}}
	}
	_, err := l.swap(ctx, shelter, refs.Get(shelter).ID, spec, drop...)
	return err
}
