package settings

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
)

// kind is a type of setting.
type kind[T any] struct {
	// name is what the manual calls the type.
	name string
	// parse reads all of a key's values. Its error is the rest of a sentence that starts with the key.
	parse func(values []string, config Config) (T, error)
	// emptyIsAValue has parse judge an empty value, which otherwise stands for the default.
	emptyIsAValue bool
}

var text = kind[string]{
	name:  "text",
	parse: func(values []string, _ Config) (string, error) { return last(values), nil },
}

// folder expands a leading "~".
var folder = kind[string]{
	name: "path",
	parse: func(values []string, _ Config) (string, error) {
		path := last(values)
		if path != "~" && !strings.HasPrefix(path, "~/") {
			return path, nil
		}
		if home, err := os.UserHomeDir(); err == nil {
			path = home + path[1:]
		}
		return path, nil
	},
}

var command = kind[string]{
	name:  "command",
	parse: func(values []string, _ Config) (string, error) { return strings.TrimSpace(last(values)), nil },
}

// commands is a list in which an empty value drops those before it, as in git's own lists.
var commands = kind[[]string]{
	name: "commands",
	parse: func(values []string, _ Config) ([]string, error) {
		var lines []string
		for _, value := range values {
			if strings.TrimSpace(value) == "" {
				lines = nil
			} else {
				lines = append(lines, value)
			}
		}
		return lines, nil
	},
}

// branchPrefix returns a bad value with its error, since branches that were made earlier may still have it.
var branchPrefix = kind[string]{
	name:          "text",
	emptyIsAValue: true,
	parse: func(values []string, _ Config) (string, error) {
		prefix := last(values)
		if plumbing.NewBranchReferenceName(prefix+"aa00").Validate() != nil {
			return prefix, fmt.Errorf(" %q cannot start a branch's name; change it with `git config`", prefix)
		}
		return prefix, nil
	},
}

var branchFormat = kind[string]{
	name: "format",
	parse: func(values []string, _ Config) (string, error) {
		format := last(values)
		if format == "" {
			return "", nil
		}
		sample := strings.NewReplacer("{id}", "x", "{name}", "x", "{user}", "x", "{date}", "x").Replace(format)
		switch {
		case strings.ContainsAny(sample, "{}"):
			return "", fmt.Errorf(" is %q; its only fields are {id}, {name}, {user} and {date}", format)
		case !strings.Contains(format, "{id}") && !strings.Contains(format, "{name}"):
			return "", fmt.Errorf(" is %q, the same for every session; put {id} or {name} in it", format)
		case plumbing.NewBranchReferenceName(sample).Validate() != nil:
			return "", fmt.Errorf(" is %q, which gives no branch's name; change it with `git config`", format)
		}
		return format, nil
	},
}

var boolean = kind[bool]{
	name:          "boolean",
	emptyIsAValue: true,
	parse: func(values []string, _ Config) (bool, error) {
		value, valid := ParseBool(last(values))
		if !valid {
			return false, fmt.Errorf(" is %q; set it to true or false with `git config`", last(values))
		}
		return value, nil
	},
}

// remoteOrBoolean gives a remote's name, or "" for false.
var remoteOrBoolean = kind[string]{
	name:          "remote or boolean",
	emptyIsAValue: true,
	parse: func(values []string, config Config) (string, error) {
		value := last(values)
		if slices.Contains(config.Remotes(), value) {
			return value, nil
		}
		on, valid := ParseBool(value)
		if !valid {
			return "", fmt.Errorf(" is %q, which is no remote; set it to a remote's name, or to false", value)
		}
		if !on {
			return "", nil
		}
		return config.UsualRemote(), nil
	},
}

var lengthOfTime = kind[time.Duration]{name: "time", parse: parseTime}

// requiredTime is for times that decide what is deleted, where an empty value is more likely a script's slip.
var requiredTime = kind[time.Duration]{name: "time", parse: parseTime, emptyIsAValue: true}

func parseTime(values []string, _ Config) (time.Duration, error) {
	length, err := ParseDuration(last(values))
	if err != nil {
		return 0, fmt.Errorf(": %w, set with `git config`", err)
	}
	return length, nil
}

// patterns has one pattern in each value.
var patterns = kind[[]string]{
	name:  "patterns",
	parse: func(values []string, _ Config) ([]string, error) { return checkedPatterns(values) },
}

// patternWords may have several patterns in each value.
var patternWords = kind[[]string]{
	name:  "patterns",
	parse: func(values []string, _ Config) ([]string, error) { return checkedPatterns(SplitPatterns(values)) },
}

func checkedPatterns(patterns []string) ([]string, error) {
	if err := CheckPatterns(patterns); err != nil {
		return nil, fmt.Errorf(": %w", err)
	}
	return patterns, nil
}

func oneOf(choices ...string) kind[string] {
	allButLast := choices[:len(choices)-1]
	listed := strings.Join(allButLast, ", ") + " or " + last(choices)
	return kind[string]{
		name: listed,
		parse: func(values []string, _ Config) (string, error) {
			value := last(values)
			if !slices.Contains(choices, value) {
				return "", fmt.Errorf(" is %q; set it to %s", value, listed)
			}
			return value, nil
		},
	}
}

func numberBetween(least, most int) kind[int] {
	name := fmt.Sprintf("number from %d to %d", least, most)
	return kind[int]{
		name: name,
		parse: func(values []string, _ Config) (int, error) {
			number, err := strconv.Atoi(last(values))
			if err != nil || number < least || number > most {
				return 0, fmt.Errorf(" is %q; set it to a %s", last(values), name)
			}
			return number, nil
		},
	}
}

// limit gives nil where there is no limit, since 0 is one.
var limit = kind[*int]{
	name: "number",
	parse: func(values []string, _ Config) (*int, error) {
		if len(values) == 0 {
			return nil, nil
		}
		number, err := strconv.Atoi(last(values))
		if err != nil || number < 0 {
			return nil, fmt.Errorf(" is %q; set it to a number, such as 50", last(values))
		}
		return &number, nil
	},
}

// requestSource gives a known source's name, or a command after "!", as in git's aliases.
var requestSource = kind[string]{
	name: "gh, glab, gitea, forgejo or !COMMAND",
	parse: func(values []string, _ Config) (string, error) {
		value := strings.TrimSpace(last(values))
		isCommand := strings.HasPrefix(value, "!") && value != "!"
		if isCommand || slices.Contains([]string{"", "gh", "glab", "gitea", "forgejo"}, value) {
			return value, nil
		}
		// The value is not quoted: a command that lacks its "!" may have a token in it.
		return "", errors.New(" names no source; set it to gh, glab, gitea, forgejo, or to ! and a command")
	},
}
