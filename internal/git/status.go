package git

import (
	"context"
	"fmt"
	"strings"
)

// Status is what a worktree holds besides its HEAD. Paths use slashes, and a folder ends in one.
type Status struct {
	Changed   []string
	Untracked []string
	Ignored   []string
	// Staged lists the blobs that only the index may reach.
	Staged []string
	// ChangedSubmodules are the members of Changed that have work inside.
	ChangedSubmodules []string
	// littered are the members of ChangedSubmodules that have only untracked files.
	littered []string
}

// Status reads the worktree in dir, overriding each setting that would hide something.
func (r *Repo) Status(ctx context.Context, dir string) (Status, error) {
	return r.status(ctx, dir)
}

// strictStat makes git notice an edit that kept a file's size and time of modification.
var strictStat = []string{"core.checkStat=default", "core.trustctime=true", "core.ignoreStat=false"}

func (r *Repo) status(ctx context.Context, dir string, env ...string) (Status, error) {
	cmd := r.Git("status", "--porcelain=v2", "-z",
		"--untracked-files=all", "--ignored=matching", "--ignore-submodules=none", "--no-renames")
	cmd.Config(strictStat...).Config("core.untrackedCache=false", "status.showUntrackedFiles=all")
	out, err := cmd.In(dir).Env(env...).Output(ctx)
	if err != nil {
		return Status{}, err
	}
	return parseStatus(out)
}

func parseStatus(out []byte) (Status, error) {
	var status Status
	for _, record := range splitNUL(out) {
		kind, rest, _ := strings.Cut(record, " ")
		switch kind {
		case "#":
		case "?":
			status.Untracked = append(status.Untracked, rest)
		case "!":
			status.Ignored = append(status.Ignored, rest)
		case "1", "u":
			// The fields are XY and the submodule state, then modes, IDs and the path.
			const firstID = 6
			count := 8
			if kind == "u" {
				count = 10
			}
			fields := strings.SplitN(rest, " ", count)
			if len(fields) != count {
				return Status{}, fmt.Errorf("git status: unexpected record %q", record)
			}
			if fields[0] == ".M" && fields[1] == "S..U" {
				status.littered = append(status.littered, fields[count-1])
			}
			status.addChange(fields[count-1], fields[1], fields[firstID:count-1])
		default:
			return Status{}, fmt.Errorf("git status: unexpected record %q", record)
		}
	}
	return status, nil
}

func (s *Status) addChange(path, submoduleState string, indexIDs []string) {
	s.Changed = append(s.Changed, path)
	if strings.HasPrefix(submoduleState, "S") {
		s.ChangedSubmodules = append(s.ChangedSubmodules, path)
		return
	}
	for _, id := range indexIDs {
		if IsID(id) {
			s.Staged = append(s.Staged, id)
		}
	}
}
