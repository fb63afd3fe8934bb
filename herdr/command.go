package herdr

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

// MaxText is the most bytes of text that one call takes. Linux passes no
// argument longer than 128 KiB.
const MaxText = 100_000

var (
	sessionName = regexp.MustCompile(`^[A-Za-z0-9._-]{1,64}$`)
	// globalFlag matches what herdr takes out of any position before "--".
	globalFlag = regexp.MustCompile(`^--(handoff$|(session|remote|remote-keybindings)($|=))`)
	// escapeSequence matches a whole CSI sequence, paste markers among them.
	escapeSequence = regexp.MustCompile(`(\x1b\[|\x{9b})[0-?]*[ -/]*[@-~]`)
	lineEnds       = strings.NewReplacer("\r\n", "\n", "\r", "\n")
)

// PlainText returns text as [Client.Prompt] sends it: valid UTF-8, lines ended
// by a newline alone, and no paste markers, escape sequences, byte order mark
// or control characters but newline and tab. An end-of-paste marker would turn
// the rest of the text into keystrokes.
func PlainText(text string) string {
	text = strings.ToValidUTF8(text, "\uFFFD")
	text = escapeSequence.ReplaceAllString(lineEnds.Replace(text), "")
	return strings.Map(func(r rune) rune {
		if r == '\uFEFF' || (unicode.IsControl(r) && r != '\n' && r != '\t') {
			return -1
		}
		return r
	}, text)
}

// command builds an argument list, and remembers the first argument refused.
type command struct {
	name string
	args []string
	wait time.Duration // how long herdr is asked to wait, beyond answering
	err  error
}

func newCommand(words ...string) *command {
	return &command{name: strings.Join(words, " "), args: words}
}

func (c *command) refuse(format string, args ...any) *command {
	if c.err == nil {
		c.err = errorf(ErrInvalid, c.name+": "+format, args...)
	}
	return c
}

func (c *command) add(args ...string) *command {
	c.args = append(c.args, args...)
	return c
}

// word adds a required argument that herdr must not take for a flag.
func (c *command) word(what, value string) *command {
	switch {
	case value == "":
		return c.refuse("%s is missing", what)
	case strings.HasPrefix(value, "-"):
		return c.refuse("%s %q starts with a dash", what, value)
	}
	return c.add(value)
}

// id adds the ID of a workspace, tab or pane. herdr takes a bare number for a
// position, which shifts as others close.
func (c *command) id(what, value string) *command {
	if _, err := strconv.Atoi(value); err == nil {
		return c.refuse("%q is a position, not a %s ID; IDs start like w1", value, what)
	}
	return c.word("the "+what+" ID", value)
}

func (c *command) idOption(flag, what, value string) *command {
	if value == "" {
		return c
	}
	return c.add(flag).id(what, value)
}

func (c *command) option(flag, value string) *command {
	if value == "" {
		return c
	}
	return c.add(flag).word(flag, value)
}

func (c *command) text(text string) *command {
	if len(text) > MaxText {
		return c.refuse("the text has %d bytes, and the limit is %d", len(text), MaxText)
	}
	text = PlainText(text)
	if globalFlag.MatchString(text) || text == "--" || text == "--help" || text == "-h" {
		text = " " + text
	}
	return c.add(text)
}

func (c *command) keys(keys []string) *command {
	if len(keys) == 0 {
		return c.refuse("no key was given")
	}
	for _, key := range keys {
		if key == "-" {
			key = "minus"
		}
		c.word("the key", key)
	}
	return c
}

func (c *command) label(label string) *command {
	label = strings.Join(strings.Fields(PlainText(label)), " ")
	if strings.HasPrefix(label, "-") {
		label = " " + label
	}
	return c.text(label)
}

func (c *command) labelOption(flag, label string) *command {
	if label == "" {
		return c
	}
	return c.add(flag).label(label)
}

func (c *command) focus(focus bool) *command {
	if focus {
		return c.add("--focus")
	}
	return c.add("--no-focus")
}

func (c *command) ratio(ratio float64) *command {
	if ratio == 0 {
		return c
	}
	return c.option("--ratio", strconv.FormatFloat(ratio, 'f', -1, 64))
}

// timeout asks herdr to wait, and gives the call that much longer.
func (c *command) timeout(d time.Duration) *command {
	c.wait = d
	return c.option("--timeout", strconv.FormatInt(d.Milliseconds(), 10))
}

// shell adds where, and with what environment, a new pane's shell starts.
// herdr silently starts it in the home folder when dir is not a folder.
func (c *command) shell(ctx context.Context, runner Runner, dir string, env map[string]string) *command {
	if dir != "" && !path.IsAbs(dir) && !filepath.IsAbs(dir) {
		return c.refuse("the folder %q is not an absolute path", dir)
	}
	if checker, ok := runner.(dirChecker); ok && dir != "" && c.err == nil {
		c.err = checker.checkDir(ctx, dir)
	}
	c.option("--cwd", dir)
	for _, name := range slices.Sorted(maps.Keys(env)) {
		if name == "" || strings.Contains(name, "=") {
			return c.refuse("%q is not the name of a variable", name)
		}
		c.option("--env", name+"="+env[name])
	}
	return c
}

// argv returns the finished arguments, once sure that none redirects the call.
func (c *command) argv(session string) ([]string, error) {
	ours := true
	for _, arg := range c.args {
		switch {
		case !utf8.ValidString(arg) || strings.ContainsRune(arg, 0):
			c.refuse("%q is not text", excerpt([]byte(arg)))
		case arg == "--":
			ours = false
		case ours && globalFlag.MatchString(arg):
			c.refuse("herdr would take %q for its own flag", arg)
		}
	}
	if session == "" {
		return c.args, c.err
	}
	if !sessionName.MatchString(session) || session == "." || session == ".." {
		c.refuse("%q is not a session name: use up to 64 letters, digits, dots, dashes and underscores", session)
	}
	return append([]string{"--session=" + session}, c.args...), c.err
}
