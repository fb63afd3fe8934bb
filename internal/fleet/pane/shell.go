package pane

import "strings"

// A backslash is special within fish's single quotes, so it goes outside them, as a quote does.
var outsideQuotes = strings.NewReplacer(`'`, `'\''`, `\`, `'\\'`)

// ShellLine returns a line that runs a command with exactly these arguments, in a POSIX shell or in fish.
// The command itself stays bare if it can, so that an alias of that name applies.
func ShellLine(command string, args ...string) string {
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_./"
	words := []string{command}
	if strings.Trim(command, plain) != "" {
		words[0] = quote(command)
	}
	for _, arg := range args {
		words = append(words, quote(arg))
	}
	return strings.Join(words, " ")
}

func quote(word string) string { return "'" + outsideQuotes.Replace(word) + "'" }
