package sweep

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"
)

var update = flag.Bool("update", false, "write the table of holds in docs/sweep.md")

func TestTheReferenceListsEveryHold(t *testing.T) {
	const (
		manualPage = "../docs/sweep.md"
		tableStart = "<!-- Generated from sweep/codes.go by `go test ./sweep -run Reference -update`. -->\n"
		tableEnd   = "<!-- End of the generated table. -->\n"
	)
	is := is.New(t)
	page, err := os.ReadFile(manualPage)
	is.NoErr(err)
	before, rest, found := strings.Cut(string(page), tableStart)
	is.True(found) // the page marks the table's start
	_, after, found := strings.Cut(rest, tableEnd)
	is.True(found) // the page marks the table's end

	current := before + tableStart + "\n" + holdsTable() + "\n" + tableEnd + after
	if *update {
		is.NoErr(os.WriteFile(manualPage, []byte(current), 0o644))
	} else if current != string(page) {
		t.Fatal("docs/sweep.md is out of date; run `go test ./sweep -run Reference -update`")
	}
}

func holdsTable() string {
	var table strings.Builder
	table.WriteString("| Code | State | Kept because | `discard` overrides it |\n|---|---|---|---|\n")
	for _, info := range Codes() {
		overrides := ""
		if info.Discardable {
			overrides = "Yes"
		}
		fmt.Fprintf(&table, "| `%s` | %s | %s | %s |\n", info.Code, info.State, info.Meaning, overrides)
	}
	return table.String()
}

func TestACodeWithoutARowHolds(t *testing.T) {
	is := is.New(t)
	holds := []Hold{{Code: "of-a-later-release"}}
	is.Equal(stateOf(holds), Held)
	is.Equal(len(despiteDiscard(holds)), 1)
}
