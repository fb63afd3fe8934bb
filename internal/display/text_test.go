package display

import (
	"os/exec"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"
)

func FuzzSafeAndQuote(f *testing.F) {
	for _, seed := range []string{"plain", "it's $(x)", "\x1b[2J\u009b\u202e", "a\nb\\'", "\xff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if safe := Safe(text); !utf8.ValidString(safe) || strings.ContainsFunc(safe, unicode.IsControl) {
			t.Errorf("%q is not safe", safe)
		}
		if strings.ContainsRune(text, 0) {
			return
		}
		out, err := exec.Command("env", "LC_ALL=C", "bash", "-c", "printf %s "+Quote(text)).Output()
		if err != nil || string(out) != text {
			t.Errorf("%s gives %q, %v", Quote(text), out, err)
		}
	})
}
