package settings

import (
	"fmt"
	"strings"

	"github.com/xrash/smetrics"
)

const section = "shepherd."

// Fault is something wrong with one setting.
type Fault struct {
	Key string
	// Detail names the key, and says what to do.
	Detail string
	// Refused reports that commands fail on it. Otherwise they go ahead, but probably not as the user meant.
	Refused bool
}

// Check finds every bad value, risky value and unknown key in the user's config.
func Check(config Config) []Fault {
	var faults []Fault
	for _, setting := range table {
		if fault, found := setting.check(config); found {
			faults = append(faults, fault)
		}
	}
	for _, key := range config.Keys() {
		if _, known := find(key); !known && strings.HasPrefix(key, section) {
			faults = append(faults, unknownKey(key))
		}
	}
	return faults
}

// CheckTeamFile is Check for a committed .shepherdconfig. It also finds the keys that have no effect there.
func CheckTeamFile(config Config) []Fault {
	var faults []Fault
	for _, setting := range table {
		if row, _ := setting.describe(); !row.Team {
			continue
		}
		if fault, found := setting.check(config); found {
			faults = append(faults, fault)
		}
	}
	for _, key := range config.Keys() {
		row, known := find(key)
		switch {
		case !known:
			faults = append(faults, unknownKey(key))
		case !row.Team:
			detail := row.Key + " has no effect in a committed file; set it with `git config`"
			faults = append(faults, Fault{Key: row.Key, Detail: detail})
		}
	}
	return faults
}

func (s *Setting[T]) check(config Config) (Fault, bool) {
	value, err := s.Read(config)
	if err != nil {
		return Fault{Key: s.Key, Detail: err.Error(), Refused: true}, true
	}
	if s.risky != nil && s.risky(value) {
		detail := fmt.Sprintf("%s is %s, so %s", s.Key, last(config.All(s.Key)), s.warning)
		return Fault{Key: s.Key, Detail: detail}, true
	}
	return Fault{}, false
}

// Warning returns what Check would say of this setting, or "".
func (s *Setting[T]) Warning(config Config) string {
	fault, _ := s.check(config)
	return fault.Detail
}

func unknownKey(key string) Fault {
	detail := key + " is not a setting, and has no effect"
	if meant := nearestKey(key); meant != "" {
		detail += "; did you mean " + meant + "?"
	}
	return Fault{Key: key, Detail: detail}
}

// nearestKey returns the key that a misspelt one is a few letters from, or "".
func nearestKey(key string) string {
	const tooFar = 4
	nearest := ""
	least := tooFar
	for _, setting := range table {
		row, _ := setting.describe()
		distance := smetrics.WagnerFischer(strings.ToLower(row.Key), key, 1, 1, 1)
		if distance < least {
			nearest = row.Key
			least = distance
		}
	}
	return nearest
}
