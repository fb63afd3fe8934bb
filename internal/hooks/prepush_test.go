package hooks

import (
	"strings"
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/internal/git"
)

var someID, noID = strings.Repeat("a1", 20), strings.Repeat("0", 40)

func TestParsePushes(t *testing.T) {
	is := is.New(t)
	input := "\ufeffHEAD@{1 day ago} " + someID + " refs/heads/a\u00a0b " + noID + "\r\n\r\n" +
		"refs/tags/v1 " + someID + " refs/tags/v1 " + noID + "\n" +
		"(delete) " + noID + " refs/heads/c " + someID
	pushes, err := ParsePushes(strings.NewReader(input))
	is.NoErr(err)
	is.Equal(pushes, []Push{
		{Local: "HEAD@{1 day ago}", Branch: "a\u00a0b", New: someID},
		{Local: "(delete)", Branch: "c", Old: someID},
	})
}

func FuzzParsePushes(f *testing.F) {
	f.Add("refs/heads/a " + someID + " refs/heads/a --option\n")
	f.Fuzz(func(t *testing.T, input string) {
		pushes, _ := ParsePushes(strings.NewReader(input))
		for _, push := range pushes {
			if (push.New != "" && !git.IsID(push.New)) || (push.Old != "" && !git.IsID(push.Old)) {
				t.Errorf("%+v would pass git something other than an ID", push)
			}
		}
	})
}

func FuzzScriptBlock(f *testing.F) {
	f.Add("#!/usr/bin/env bash\necho hi")
	f.Fuzz(func(t *testing.T, script string) {
		edited, isShell := withBlock([]byte(script), "pre-push")
		back, _ := withoutBlock(edited)
		if isShell && !strings.Contains(script, "git-shepherd") && string(back) != script {
			t.Errorf("uninstalling gives %q", back)
		}
	})
}
