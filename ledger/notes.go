package ledger

import (
	"context"
	"fmt"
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
		if name = strings.ReplaceAll(name, "/", ""); git.IsID(name) && fields[1] == "blob" {
			found[name] = file{name: name, id: fields[2]}
		}
	}
	return found, nil
}

func (l *Ledger) notesAt(ctx context.Context, ref string) (commit string, found notes, err error) {
	refs, err := l.repo.Refs(ctx, ref)
	if err != nil {
		return "", nil, err
	}
	commit = refs.Get(ref).ID
	found, err = l.readNotes(ctx, commit)
	return commit, found, err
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
		old, found, err := l.notesAt(ctx, ref)
		if err != nil {
			return err
		}
		if changed, err := edit(found); !changed || err != nil {
			return err
		}
		_, err = l.swap(ctx, ref, old, found.spec(message))
		return err
	})
}
