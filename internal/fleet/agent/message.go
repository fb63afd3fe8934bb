package agent

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gitshepherd/git-shepherd/herdr"
)

const messageLead = "Message: "

// MaxMessage is the most bytes in one message.
const MaxMessage = herdr.MaxText - 1000

// Message returns text as it is safe to paste into an agent's box.
//
// An agent runs a paste that starts with / or ! as a command, and exits at the
// lone word "exit", so those get a leading word. A trailing space keeps a final
// backslash or @name from taking the Enter that follows.
func Message(text string) (string, error) {
	text = strings.TrimSpace(herdr.PlainText(text))
	switch {
	case text == "":
		return "", errors.New("the message is empty; give some text")
	case len(text) > MaxMessage:
		return "", fmt.Errorf(
			"the message has %d bytes, and the limit is %d; put it in a file, and name the file instead",
			len(text), MaxMessage)
	case !plainStart(text) || strings.EqualFold(text, "exit") || strings.EqualFold(text, "quit"):
		text = messageLead + text
	}
	return text + " ", nil
}

// plainStart lists what is known to be harmless, since agents keep giving new
// meanings to a first character.
func plainStart(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLetter(first) || unicode.IsDigit(first) || strings.ContainsRune("\"'`([*", first)
}

// Attach returns text with images after it, one a line.
func (p *Profile) Attach(text string, images []string) string {
	if len(images) > 0 {
		text += "\n"
	}
	for _, path := range images {
		text += "\n" + strings.ReplaceAll(cmp.Or(p.Image, "{path}"), "{path}", path)
	}
	return text
}
