package git

import (
	"errors"
	"fmt"
	"slices"
	"strings"
)

// pushAnswer is what `git push --porcelain` says of one ref. The zero value means that it said nothing.
type pushAnswer struct {
	accepted bool
	// summary is git's account of a failure, such as "[remote rejected] (pre-receive hook declined)".
	summary string
}

// parsePush reads the answer for each ref. With several push URLs, one failure outweighs any success.
func parsePush(out string) map[string]pushAnswer {
	answers := map[string]pushAnswer{}
	for line := range strings.SplitSeq(out, "\n") {
		fields := strings.SplitN(line, "\t", 3)
		if len(fields) != 3 {
			continue
		}
		failed := fields[0] == "!"
		_, ref, _ := strings.Cut(fields[1], ":")
		summary := fields[2]
		_, seen := answers[ref]
		switch {
		case failed:
			answers[ref] = pushAnswer{summary: strings.TrimSpace(summary)}
		case !seen:
			answers[ref] = pushAnswer{accepted: true}
		}
	}
	return answers
}

// movedPhrases are how a remote says that another push may have got to the ref first.
var movedPhrases = []string{"failed to update ref", "cannot lock", "incorrect old value", "already exists"}

// notUpdatedError is an ErrRemoteMoved in the remote's own words, since a stale lock or a full disk looks the same.
type notUpdatedError struct {
	words string
}

func (e notUpdatedError) Error() string { return "the remote could not update it " + e.words }

func (notUpdatedError) Unwrap() error { return ErrRemoteMoved }

// pushFailure turns the answer for a ref, and the error of the whole push, into that ref's error.
func (rm *Remote) pushFailure(answer pushAnswer, pushErr error) error {
	says := func(phrase string) bool { return strings.Contains(answer.summary, phrase) }
	rejectedHere := strings.HasPrefix(answer.summary, "[rejected]")
	rejectedThere := strings.HasPrefix(answer.summary, "[remote rejected]")
	reason := strings.Trim(strings.TrimPrefix(answer.summary, "[remote rejected]"), " ()")
	switch {
	case answer.accepted:
		return nil
	case rejectedHere:
		return fmt.Errorf("%w %s", ErrRemoteMoved, answer.summary)
	case rejectedThere && slices.ContainsFunc(movedPhrases, says):
		return notUpdatedError{words: fmt.Sprintf("(%s)%s", reason, remoteMessage(pushErr))}
	case rejectedThere:
		return fmt.Errorf("%w (%s)%s", ErrRefused, reason, remoteMessage(pushErr))
	case errors.Is(pushErr, ErrDenied):
		return fmt.Errorf("push to %s: %w; it needs credentials that may write there", rm.Name, pushErr)
	case answer.summary != "" || pushErr == nil:
		// Git's "[remote failure]" is no refusal: it means that no report came.
		return fmt.Errorf("%w%s", errNoAnswer, remoteMessage(pushErr))
	}
	return fmt.Errorf("%w: %w", errNoAnswer, rm.explain("push to", pushErr))
}

// remoteMessage returns what the remote printed during a failed push, after a colon, or "".
// Forges frame their reason with blank lines, rules and "error:", which are left out.
func remoteMessage(pushErr error) string {
	var said []remoteLine
	seen := map[string]bool{}
	for line := range strings.Lines(Stderr(pushErr)) {
		text, fromRemote := strings.CutPrefix(line, "remote:")
		text, isError := strings.CutPrefix(strings.TrimSpace(text), "error:")
		text = strings.Trim(text, " \t-=*")
		if fromRemote && text != "" && !seen[text] {
			seen[text] = true
			said = append(said, remoteLine{text: text, isError: isError})
		}
	}
	if len(said) == 0 {
		return ""
	}
	return ": " + strings.Join(excerpt(said), "; ")
}

// remoteLine is a line that the remote printed.
type remoteLine struct {
	text    string
	isError bool
}

// excerpt keeps the lines where a reason may be: both ends, and the first errors between them. It marks each gap.
func excerpt(lines []remoteLine) []string {
	const atEachEnd, mostErrors, gap = 5, 5, "…"
	var kept []string
	errorsKept := 0
	for i, line := range lines {
		switch {
		case i < atEachEnd || i >= len(lines)-atEachEnd:
			kept = append(kept, line.text)
		case line.isError && errorsKept < mostErrors:
			kept = append(kept, line.text)
			errorsKept++
		case kept[len(kept)-1] != gap:
			kept = append(kept, gap)
		}
	}
	return kept
}
