package settings

import (
	"maps"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/matryer/is"
)

// values is a config with the one remote origin. Its keys are in lower case, as git lists them.
type values map[string][]string

func (v values) All(key string) []string { return v[strings.ToLower(key)] }
func (v values) Keys() []string          { return slices.Sorted(maps.Keys(v)) }
func (v values) Remotes() []string       { return []string{"origin"} }
func (v values) UsualRemote() string     { return "origin" }

func TestEveryDefaultIsValid(t *testing.T) {
	is.New(t).Equal(Check(values{}), []Fault(nil))
}

func TestACommittedFileNeverNamesACommand(t *testing.T) {
	for _, setting := range table {
		if row, typeName := setting.describe(); row.Team && strings.HasPrefix(typeName, "command") {
			t.Errorf("%s is a command, and .shepherdconfig may set it", row.Key)
		}
	}
}

func TestValuesAreReadByType(t *testing.T) {
	is := is.New(t)
	config := values{
		"shepherd.grace":        {"1h", "1w2d"},
		"shepherd.agenttimeout": {"5s", ""},
		"shepherd.prefix":       {""},
		"shepherd.protect":      {"a b", "c,d"},
		"shepherd.setup":        {"dropped", "", "make", "make db"},
		"shepherd.sync":         {"yes"},
	}
	is.Equal(Grace.Value(config), 9*day)                                 // the last value counts
	is.Equal(AgentTimeout.Value(config), 30*time.Second)                 // an empty value restores the default
	is.Equal(Prefix.Value(config), "")                                   // an empty prefix is a prefix
	is.Equal(Protect.Value(config), []string{"a", "b", "c,d", "c", "d"}) // a comma may be part of a name
	is.Equal(Setup.Value(config), []string{"make", "make db"})
	is.Equal(Sync.Value(config), "origin")
	is.Equal(Keep.Value(config), 30*day)
}

func TestCheckNamesEachFault(t *testing.T) {
	for _, test := range []struct {
		key, value, says string
		refused          bool
	}{
		{key: "shepherd.grace", value: "", says: "not a length of time", refused: true},
		{key: "shepherd.prefix", value: "no..good", says: "cannot start a branch's name", refused: true},
		{key: "shepherd.history", value: "perhaps", says: "true or false", refused: true},
		{key: "shepherd.protect", value: "a[", says: "close its bracket", refused: true},
		{key: "shepherd.postmerge", value: "on", says: "reap, report or off", refused: true},
		{key: "shepherd.sync", value: "fork", says: "no remote", refused: true},
		{key: "shepherd.planrounds", value: "13", says: "from 1 to 12", refused: true},
		{key: "shepherd.keep", value: "3m", says: "`m` is minutes"},
		{key: "shepherd.protected", value: "stable", says: "did you mean shepherd.protect?"},
	} {
		t.Run(test.key, func(t *testing.T) {
			is := is.New(t)
			faults := Check(values{test.key: {test.value}, "user.name": {"not ours"}})
			is.Equal(len(faults), 1)
			is.Equal(faults[0].Refused, test.refused)
			is.True(strings.HasPrefix(strings.ToLower(faults[0].Detail), test.key))
			is.True(strings.Contains(faults[0].Detail, test.says))
		})
	}
}

func TestATeamFileIsToldWhatItCannotSet(t *testing.T) {
	is := is.New(t)
	faults := CheckTeamFile(values{"shepherd.protect": {"stable"}, "shepherd.setup": {"make"}})
	is.Equal(len(faults), 1)
	is.Equal(faults[0].Key, "shepherd.setup")
}
