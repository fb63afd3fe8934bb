package settings

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/matryer/is"
)

var update = flag.Bool("update", false, "write the table of docs/settings.md")

const (
	manualPage = "../../docs/settings.md"
	tableStart = "<!-- Generated from internal/settings/table.go by `go test ./internal/settings -update`. -->\n"
	tableEnd   = "<!-- End of the generated table. -->\n"
)

func TestManualListsEverySetting(t *testing.T) {
	is := is.New(t)
	page, err := os.ReadFile(manualPage)
	is.NoErr(err)
	before, rest, found := strings.Cut(string(page), tableStart)
	is.True(found) // the page marks the table's start
	_, after, found := strings.Cut(rest, tableEnd)
	is.True(found) // the page marks the table's end

	current := before + tableStart + "\n" + markdownTable() + "\n" + tableEnd + after
	if *update {
		is.NoErr(os.WriteFile(manualPage, []byte(current), 0o644))
	} else if current != string(page) {
		t.Fatal("docs/settings.md is out of date; run `go test ./internal/settings -update`")
	}
}

func markdownTable() string {
	var out strings.Builder
	out.WriteString("| Key | Type | Default | In `.shepherdconfig` | Meaning |\n|---|---|---|---|---|\n")
	for _, setting := range table {
		row, typeName := setting.describe()
		var byDefault, team string
		if row.Default != "" {
			byDefault = "`" + row.Default + "`"
		}
		if row.Team {
			team = "yes"
		}
		name := strings.TrimPrefix(row.Key, section)
		fmt.Fprintf(&out, "| `%s` | %s | %s | %s | %s |\n", name, typeName, byDefault, team, row.Meaning)
	}
	return out.String()
}
