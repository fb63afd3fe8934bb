package necromancy

import (
	"testing"

	"github.com/matryer/is"

	"github.com/gitshepherd/git-shepherd/herdr"
)

func TestAHandleIsAWorkspaceAndATab(t *testing.T) {
	for handle, want := range map[string][]string{
		"api:tests":  {"api", "tests"},
		"api : 2":    {"api", "2"},
		"api":        {"api", ""},
		":2":         {"", "2"},
		"2":          {"", "2"},
		"2024:notes": {"2024", "notes"},
	} {
		workspace, tab := splitHandle(handle)
		is.New(t).Equal([]string{workspace, tab}, want)
	}
}

func TestAWholeLabelOutranksAPartOrAPosition(t *testing.T) {
	is := is.New(t)
	api := herdr.Workspace{ID: "w1", Label: "API"}
	open := layout{
		workspaces: []herdr.Workspace{api, {ID: "w2", Label: "api-docs"}},
		tabs:       []herdr.Tab{{ID: "t1", WorkspaceID: "w1", Label: "2"}, {ID: "t2", WorkspaceID: "w1"}},
	}
	is.Equal(open.workspacesNamed("api", ""), []herdr.Workspace{api})
	is.Equal(len(open.workspacesNamed("ap", "")), 2)

	tab, _ := open.tabNamed(api, "2")
	is.Equal(tab.ID, "t1")
	_, found := open.tabNamed(api, "3")
	is.True(!found)
}
