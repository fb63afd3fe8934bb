package forge

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/gitshepherd/git-shepherd/internal/git"
	"github.com/gitshepherd/git-shepherd/internal/session/provision"
)

// maxOutput bounds what a program may print, at about a million requests.
const maxOutput = 256 << 20

// program is how to start one of the programs that a source runs.
type program struct {
	name string
	dir  string
	// env is added to the user's environment, from which the program takes its own token.
	env []string
}

// run returns what the program prints, even if it fails. It has no terminal, so it cannot prompt.
func (p program) run(ctx context.Context, args ...string) ([]byte, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, callTimeout, errTimeout)
	defer cancel()

	var stdout, stderr limitedBuffer
	cmd := exec.CommandContext(ctx, p.name, args...)
	cmd.Dir = p.dir
	cmd.Env = append(git.Environ(), p.env...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := provision.RunContained(ctx, cmd)

	switch {
	case ctx.Err() != nil:
		return nil, context.Cause(ctx)
	case stdout.overflowed:
		return nil, fmt.Errorf("it printed more than %d MiB", maxOutput>>20)
	case errors.Is(err, exec.ErrNotFound):
		return nil, fmt.Errorf("%s is not on PATH; install it, or unset shepherd.forge", p.name)
	case err != nil:
		return stdout.data.Bytes(), fmt.Errorf("%s (%w)", strings.Join(strings.Fields(stderr.data.String()), " "), err)
	}
	return stdout.data.Bytes(), nil
}

// limitedBuffer collects up to maxOutput bytes, and then fails.
type limitedBuffer struct {
	data       bytes.Buffer
	overflowed bool
}

func (b *limitedBuffer) Write(more []byte) (int, error) {
	if b.data.Len()+len(more) > maxOutput {
		b.overflowed = true
		return 0, errors.New("too much output")
	}
	return b.data.Write(more)
}

var secretName = regexp.MustCompile(`(?i)token|password|secret|_pat$|_key$`)

// secretsInEnvironment returns the values of the variables that, by their names, hold a secret.
func secretsInEnvironment() []string {
	var secrets []string
	for _, entry := range os.Environ() {
		name, value, _ := strings.Cut(entry, "=")
		if secretName.MatchString(name) {
			secrets = append(secrets, value)
		}
	}
	return secrets
}

// loginInText matches the login of a URL, and the value of a header that carries one.
var loginInText = regexp.MustCompile(`(?i)(://)[^/@\s]+(@)|((?:authorization: \w+|private-token:) )\S+`)

// redact takes the secrets out of what a program or a server said, and shortens it to fit a message.
func redact(text string, secrets []string) string {
	const shortestSecret, longestText = 6, 600
	for _, secret := range secrets {
		secret = strings.TrimSpace(secret)
		if len(secret) >= shortestSecret {
			text = strings.ReplaceAll(text, secret, "***")
		}
	}
	text = loginInText.ReplaceAllString(text, "$1$3***$2")
	text = strings.Join(strings.Fields(text), " ")
	if len(text) <= longestText {
		return text
	}
	// The start says what failed, and the end what to do.
	return strings.ToValidUTF8(text[:longestText/2]+" … "+text[len(text)-longestText/2:], "")
}
