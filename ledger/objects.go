package ledger

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/memory"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

// The ledger has an identity of its own, so that it needs no user.name and never signs.
const authorName, authorEmail = "git-shepherd", "git-shepherd@invalid"

// file is an entry of a flat tree: new content, or the ID of a blob that exists.
type file struct {
	name    string
	id      string
	content []byte
}

type commitSpec struct {
	message string
	parents []string
	files   []file
}

// commit stores a commit and returns its ID. No ref points at it yet.
func (l *Ledger) commit(ctx context.Context, spec commitSpec) (id string, err error) {
	slices.SortFunc(spec.files, func(a, b file) int { return strings.Compare(a.name, b.name) })
	when := l.now()
	if when.Unix() < 0 {
		when = time.Unix(0, 0).UTC()
	}
	// git gc removes empty folders under objects/, even one that another git has
	// just made for a new object. Storing an object twice does no harm.
	const tries = 10
	for range tries {
		id, err = l.store(ctx, spec, when)
		if !errors.Is(err, git.ErrFolderPruned) {
			break
		}
	}
	return id, err
}

func (l *Ledger) store(ctx context.Context, spec commitSpec, when time.Time) (string, error) {
	if l.repo.SHA256 {
		return l.commitWithGit(ctx, spec, when)
	}
	id, pack, err := encodePack(spec, when)
	if err != nil {
		return "", err
	}
	return id, l.repo.Git("unpack-objects", "-q").Stdin(pack).Run(ctx)
}

// encodePack builds all of a commit's objects in memory, so that one git stores them.
func encodePack(spec commitSpec, when time.Time) (id string, data []byte, err error) {
	pack := packBuilder{store: memory.NewStorage()}
	var tree object.Tree
	for _, f := range spec.files {
		hash := plumbing.NewHash(f.id)
		if f.id == "" {
			hash = pack.add(blobOf(f.content))
		}
		tree.Entries = append(tree.Entries, object.TreeEntry{Name: f.name, Mode: filemode.Regular, Hash: hash})
	}
	author := object.Signature{Name: authorName, Email: authorEmail, When: when}
	commit := object.Commit{Author: author, Committer: author, Message: spec.message + "\n"}
	commit.TreeHash = pack.add(tree.Encode)
	for _, parent := range spec.parents {
		commit.ParentHashes = append(commit.ParentHashes, plumbing.NewHash(parent))
	}
	id = pack.add(commit.Encode).String()
	data, err = pack.encode()
	return id, data, err
}

// packBuilder collects objects. An error in adding one is reported by encode.
type packBuilder struct {
	store  *memory.Storage
	hashes []plumbing.Hash
	err    error
}

func (p *packBuilder) add(write func(plumbing.EncodedObject) error) plumbing.Hash {
	encoded := &plumbing.MemoryObject{}
	p.err = errors.Join(p.err, write(encoded))
	if isNew := p.store.HasEncodedObject(encoded.Hash()) != nil; isNew {
		_, err := p.store.SetEncodedObject(encoded)
		p.err = errors.Join(p.err, err)
		p.hashes = append(p.hashes, encoded.Hash())
	}
	return encoded.Hash()
}

func (p *packBuilder) encode() ([]byte, error) {
	if p.err != nil {
		return nil, p.err
	}
	var pack bytes.Buffer
	_, err := packfile.NewEncoder(&pack, p.store, false).Encode(p.hashes, 0)
	return pack.Bytes(), err
}

func blobOf(content []byte) func(plumbing.EncodedObject) error {
	return func(blob plumbing.EncodedObject) error {
		blob.SetType(plumbing.BlobObject)
		writer, err := blob.Writer()
		if err != nil {
			return err
		}
		_, err = writer.Write(content)
		return err
	}
}

// commitWithGit serves SHA-256 repositories, whose IDs go-git would cut short.
func (l *Ledger) commitWithGit(ctx context.Context, spec commitSpec, when time.Time) (string, error) {
	store := func(kind string, content []byte) (string, error) {
		return l.repo.Git("hash-object", "-w", "-t", kind, "--stdin").Stdin(content).Line(ctx)
	}
	listing := []byte{}
	for _, f := range spec.files {
		if f.id == "" {
			var err error
			f.id, err = store("blob", f.content)
			if err != nil {
				return "", err
			}
		}
		listing = fmt.Appendf(listing, "100644 blob %s\t%s\n", f.id, f.name)
	}
	tree, err := l.repo.Git("mktree").Stdin(listing).Line(ctx)
	if err != nil {
		return "", err
	}
	text := []byte("tree " + tree + "\n")
	for _, parent := range spec.parents {
		text = fmt.Appendf(text, "parent %s\n", parent)
	}
	for _, role := range []string{"author", "committer"} {
		text = fmt.Appendf(text, "%s %s <%s> %d +0000\n", role, authorName, authorEmail, when.Unix())
	}
	return store("commit", fmt.Appendf(text, "\n%s\n", spec.message))
}

// swap commits spec and moves ref from old to it, along with other updates.
func (l *Ledger) swap(ctx context.Context, ref, old string, spec commitSpec, with ...git.RefUpdate) (string, error) {
	id, err := l.commit(ctx, spec)
	if err != nil {
		return "", err
	}
	return id, l.repo.UpdateRefs(ctx, spec.message, append(with, git.RefUpdate{Name: ref, Old: old, New: id})...)
}
