package session_test

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/session"
)

func TestANameFromAPromptHasItsTellingWords(t *testing.T) {
	for prompt, want := range map[string]string{
		"Fix the Login bug!":                     "login-bug",
		"Add a button to the login page":         "login",
		"Make a new button":                      "new-button",
		"fix it":                                 "fix-it",
		"one two two three four five":            "one-two-three-four",
		"Bitte die Größe der Vorschau anpassen!": "groesse-vorschau-anpassen",
		"???": "task",
	} {
		is.New(t).Equal(session.NameFromPrompt(prompt), want)
	}
}
