package git

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"strconv"
)

// TreePair names two trees to compare.
type TreePair struct{ From, To string }

// RawChange is one changed path. A mode of 0 means that the path is absent.
// The slices are valid only during the call that receives them.
type RawChange struct {
	Path             []byte
	OldMode, NewMode uint32
	OldID, NewID     []byte
}

// DiffTrees compares each pair exactly, whatever the user's settings. It calls
// visit with the index of the pair for each change, and returns an error for
// each pair that git could not compare in full.
func (r *Repo) DiffTrees(ctx context.Context, pairs []TreePair, visit func(int, RawChange)) map[int]error {
	failed := map[int]error{}
	deaths := 0
	for next := 0; next < len(pairs); {
		var request bytes.Buffer
		for _, pair := range pairs[next:] {
			request.WriteString(pair.From + " " + pair.To + "\n")
		}
		request.WriteString(diffEnd)
		parser := diffParser{pairs: pairs, next: next, failed: failed, visit: visit}
		cmd := r.Git("diff-tree", "--stdin", "-r", "-z", "--raw",
			"--no-abbrev", "--no-renames", "--no-ext-diff", "--ignore-submodules=none")
		cmd.Env("GIT_FLUSH=0", "GIT_INDEX_FILE="+r.StateDir("no-index"))
		err := cmd.Stdin(request.Bytes()).stream(ctx, parser.parse)
		if err == nil {
			break
		}
		// Git died in the last pair that it began, or on the way to the next.
		deaths++
		broken := max(parser.next-1, next)
		next = broken + 1
		if deaths > maxDeaths || ctx.Err() != nil {
			next = len(pairs)
		}
		for i := broken; i < next; i++ {
			failed[i] = err
		}
	}
	return failed
}

// Git echoes a line that is no object ID, which proves that it answered all before it.
const diffEnd = "end\n"

type diffParser struct {
	pairs  []TreePair
	next   int
	failed map[int]error
	visit  func(int, RawChange)
}

func (p *diffParser) parse(out *bufio.Reader) error {
	current := -1
	var meta []byte
	for {
		first, err := out.Peek(1)
		if err != nil {
			return io.ErrUnexpectedEOF
		}
		if first[0] != ':' {
			header, err := out.ReadSlice('\n')
			if err != nil {
				return err
			}
			current = p.begin(header)
			if current < len(p.pairs) {
				continue
			}
			if string(header) != diffEnd {
				return fmt.Errorf("unexpected line %q", header)
			}
			return nil
		}
		field, err := out.ReadSlice(0)
		if err != nil {
			return err
		}
		meta = append(meta[:0], field...)
		change, ok := parseRawChange(meta)
		if !ok || current < 0 {
			return fmt.Errorf("unexpected record %q", meta)
		}
		change.Path, err = out.ReadSlice(0)
		if err != nil {
			return err
		}
		change.Path = change.Path[:len(change.Path)-1]
		p.visit(current, change)
	}
}

// begin finds the pair that a header announces. Git passes over a pair when it lacks a tree.
func (p *diffParser) begin(header []byte) int {
	from, to, _ := bytes.Cut(header[:len(header)-1], []byte{' '})
	for ; p.next < len(p.pairs); p.next++ {
		if pair := p.pairs[p.next]; pair.From == string(from) && pair.To == string(to) {
			p.next++
			return p.next - 1
		}
		p.failed[p.next] = errors.New("a tree object is missing")
	}
	return len(p.pairs)
}

// parseRawChange reads ":100644 100644 OLD NEW M\x00".
func parseRawChange(meta []byte) (RawChange, bool) {
	const modes = len(":100644 100644 ")
	const rest = len("  M\x00")
	width := (len(meta) - modes - rest) / 2
	if width != 40 && width != 64 {
		return RawChange{}, false
	}
	oldMode, oldErr := strconv.ParseUint(string(meta[1:7]), 8, 32)
	newMode, newErr := strconv.ParseUint(string(meta[8:14]), 8, 32)
	return RawChange{
		OldMode: uint32(oldMode), NewMode: uint32(newMode),
		OldID: meta[modes : modes+width], NewID: meta[modes+width+1 : modes+2*width+1],
	}, oldErr == nil && newErr == nil
}
