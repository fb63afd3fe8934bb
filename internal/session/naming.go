package session

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/ledger"
	"github.com/gitshepherd/git-shepherd/sweep"
)

// A session that nobody named has a derived name: at first from its prompt, and later
// from each branch that its worktree switches to. A chosen name never changes by itself.

const wordsInName = 4

var (
	stopWords = strings.Fields(`about add all also an and any are as at be but by can could do does fix for from has
		have how if in into is it its make me my no not of on or our please should so some than that the their then
		there these this to up us use was we what when which why will with would you your
		aber als am auch auf aus bei bitte das dem den der des die ein eine einen einer es fuer im ist mach mache mit
		nicht oder sich sind und von wenn wie wir zu zum zur`)
	vagueWords = strings.Fields("button code feature file issue new page problem stuff thing things")
)

// NameFromPrompt picks up to four telling words of a prompt.
func NameFromPrompt(prompt string) string {
	words := distinctWords(prompt)
	telling := withoutWords(words, stopWords)
	if specific := withoutWords(telling, vagueWords); len(specific) > 0 {
		words = specific
	} else if len(telling) > 0 {
		words = telling
	}
	// The space gives a prompt with no words the default slug.
	return git.Slug(strings.Join(words[:min(len(words), wordsInName)], " ") + " ")
}

// slugWords returns the words of a text's slug. A text with no letter or digit has none.
func slugWords(text string) []string {
	// The leading word keeps Slug from putting its default in place of an empty slug.
	return strings.Split(git.Slug("0 "+text), "-")[1:]
}

func distinctWords(prompt string) []string {
	var words []string
	for field := range strings.FieldsSeq(prompt) {
		for _, word := range slugWords(field) {
			if !slices.Contains(words, word) {
				words = append(words, word)
			}
		}
	}
	return words
}

func withoutWords(words, dropped []string) []string {
	return slices.DeleteFunc(slices.Clone(words), func(word string) bool {
		return len(word) == 1 || slices.Contains(dropped, word)
	})
}

// nameLags reports that a session's worktree is on a branch that its derived name does not go with.
func nameLags(entry sweep.Entry) bool {
	lease := entry.Session
	if lease == nil || lease.Foreign || lease.Err != nil || entry.Branch == "" {
		return false
	}
	onBase := strings.HasSuffix(lease.Base, "/"+entry.Branch)
	return !onBase && lease.Flags.NamedAfter != "" && lease.Flags.NamedAfter != entry.Branch
}

// nameAfterBranch returns the name that a session gets from its worktree's branch.
func nameAfterBranch(entry sweep.Entry, all []sweep.Entry) string {
	name := entry.Branch
	if _, rest, ours := strings.Cut(name, entry.Session.ID+"-"); ours {
		name = rest
	}
	return unusedName(name, entry.Session.ID, all)
}

// unusedName returns a name's slug, with a suffix if a session other than id has it.
func unusedName(name, id string, all []sweep.Entry) string {
	var others []ledger.Session
	for _, entry := range all {
		if entry.Session != nil && entry.Session.ID != id {
			others = append(others, *entry.Session)
		}
	}
	return ledger.FreeName(others, git.Slug(name))
}

// ShowDerivedNames gives the entries the names that UpdateDerivedNames would, and writes nothing.
func ShowDerivedNames(entries []sweep.Entry) {
	for _, entry := range entries {
		if nameLags(entry) {
			entry.Session.Name = nameAfterBranch(entry, entries)
		}
	}
}

// UpdateDerivedNames makes each derived name follow its worktree's branch, in the ledger and in the entries.
func (m *Manager) UpdateDerivedNames(ctx context.Context, entries []sweep.Entry) error {
	var errs []error
	for _, entry := range entries {
		if !nameLags(entry) {
			continue
		}
		name := nameAfterBranch(entry, entries)
		renamed, _, err := m.Ledger.Announce(ctx, entry.Session.ID, "renamed", name, func(lease *ledger.Lease) bool {
			if lease.Flags.NamedAfter == "" || lease.Flags.NamedAfter == entry.Branch {
				return false
			}
			lease.Name = name
			lease.Flags.NamedAfter = entry.Branch
			return true
		})
		if err != nil {
			errs = append(errs, err)
			continue
		}
		*entry.Session = renamed
	}
	return errors.Join(errs...)
}
