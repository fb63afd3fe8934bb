package settings

import "time"

// The table of settings. A new row here is read with its Read method, is checked
// by `doctor`, and enters docs/settings.md with `go test ./internal/settings -update`.
var (
	Base = define(text, Row{
		Key:  "shepherd.base",
		Team: true,
		Meaning: "Where [work lands](sweep.md#several-bases). It may be repeated, and may be a pattern. " +
			"Without it, that is the default branch",
	})
	Prefix = define(branchPrefix, Row{
		Key:     "shepherd.prefix",
		Default: "shepherd/",
		Meaning: "How the names of sessions' branches begin",
	})
	BranchFormat = define(branchFormat, Row{
		Key: "shepherd.branchFormat",
		Meaning: "A [team's rule](sessions.md#branch-names) for those names, such as `{user}/{name}`, " +
			"in place of the prefix",
	})
	WorktreeRoot = define(folder, Row{
		Key: "shepherd.worktreeRoot",
		Meaning: "Where worktrees are made. Without it, that is `<repo>.worktrees`. " +
			"A relative path starts at the main checkout",
	})

	Grace = define(requiredTime, Row{
		Key:     "shepherd.grace",
		Default: "24h",
		Meaning: "How long a silent session is left alone",
	})
	Keep = define(requiredTime, Row{
		Key:     "shepherd.keep",
		Default: "30d",
		Meaning: "How long the trash keeps a run",
	}).warnIf(func(keep time.Duration) bool { return keep < day },
		"the trash forgets a run in less than a day (`m` is minutes); for three months, set 90d")
	History = define(boolean, Row{
		Key:     "shepherd.history",
		Default: "false",
		Meaning: "Let `changed-since` count as `landed`",
	})
	IncludeUnpushed = define(boolean, Row{
		Key:     "shepherd.includeUnpushed",
		Default: "false",
		Meaning: "Reap landed branches even if they were never pushed",
	})
	CleanAfterPull = define(boolean, Row{
		Key:     "shepherd.cleanAfterPull",
		Default: "false",
		Meaning: "Have the post-merge hook take what [`clean`](clean.md#after-every-pull) would",
	})
	Protect = define(patternWords, Row{
		Key:     "shepherd.protect",
		Team:    true,
		Meaning: "More [branches to keep](#protected-branches)",
	})
	Disposable = define(patternWords, Row{
		Key:     "shepherd.disposable",
		Meaning: "More names of [rebuildable folders](#rebuildable-folders)",
	})
	Adopt = define(patterns, Row{
		Key:     "shepherd.adopt",
		Meaning: "[Worktrees to adopt](sessions.md#adopt), by path or branch",
	})
	PostMerge = define(oneOf("reap", "report", "off"), Row{
		Key:     "shepherd.postMerge",
		Default: "reap",
		Meaning: "What the [post-merge hook](hooks.md) does",
	})
	HookTimeout = define(lengthOfTime, Row{
		Key:     "shepherd.hookTimeout",
		Default: "10s",
		Meaning: "The limit of [all that one hook does](hooks.md#a-hooks-time), teardowns included",
	})
	Sync = define(remoteOrBoolean, Row{
		Key:     "shepherd.sync",
		Default: "false",
		Meaning: "The remote to [share leases](sync.md) with. `true` is the only remote, or else origin",
	})

	Forge = define(requestSource, Row{
		Key:     "shepherd.forge",
		Meaning: "The [source of pull requests](forges.md). Without it, only git is asked",
	})
	ForgeServer = define(text, Row{
		Key:     "shepherd.forgeServer",
		Meaning: "The forge's web address, where the remote's URL does not give it",
	})
	Only = define(patternWords, Row{
		Key:     "shepherd.only",
		Team:    true,
		Meaning: "The only branches that [a sweep of a remote](ci.md#3-start-small) may delete",
	})
	Max = define(limit, Row{
		Key:     "shepherd.max",
		Team:    true,
		Meaning: "The most branches that one sweep of a remote may delete",
	})

	MergeCheck = define(commands, Row{
		Key:     "shepherd.check",
		Meaning: "What must pass on [the result of a merge](merging.md#the-check) before it lands",
	})
	Setup = define(commands, Row{
		Key:     "shepherd.setup",
		Meaning: "What [sets a new worktree up](worktrees.md#set-up-and-teardown)",
	})
	Teardown = define(commands, Row{
		Key:     "shepherd.teardown",
		Meaning: "What runs in a worktree before it is removed",
	})
	TeardownTimeout = define(lengthOfTime, Row{
		Key:     "shepherd.teardownTimeout",
		Default: "2m",
		Meaning: "The limit of one session's teardown",
	})

	Panes = define(oneOf("auto", "herdr", "tmux"), Row{
		Key:     "shepherd.panes",
		Default: "auto",
		Meaning: "[Where new agents run](agents.md#herdr-or-tmux)",
	})
	TmuxSession = define(text, Row{
		Key:     "shepherd.tmuxSession",
		Default: "shepherd",
		Meaning: "tmux's session for new panes",
	})
	HerdrSession = define(text, Row{
		Key:     "shepherd.herdrSession",
		Meaning: "herdr's session for new panes, `up` and `down`. Without it, that is the current session",
	})
	HerdrTimeout = define(lengthOfTime, Row{
		Key:     "shepherd.herdrTimeout",
		Default: "10s",
		Meaning: "The limit of one call to herdr or tmux",
	})
	AgentTimeout = define(lengthOfTime, Row{
		Key:     "shepherd.agentTimeout",
		Default: "30s",
		Meaning: "The limit of an agent's start or exit",
	})
	Notify = define(command, Row{
		Key:     "shepherd.notify",
		Meaning: "What runs when [an agent comes to need you](status.md#being-told)",
	})
	PreviewIdle = define(lengthOfTime, Row{
		Key:     "shepherd.previewIdle",
		Default: "0",
		Meaning: "How long [`watch`](watch.md) lets a preview outlast its agent's work. `0` is for ever",
	})

	PlanReviewer = define(command, Row{
		Key:     "shepherd.planReviewer",
		Meaning: "What [reviews a plan](trains.md#a-reviewer)",
	})
	PlanRounds = define(numberBetween(1, 12), Row{
		Key:     "shepherd.planRounds",
		Default: "5",
		Meaning: "How many times the reviewer's findings go back to the agent",
	})
	PlanTimeout = define(lengthOfTime, Row{
		Key:     "shepherd.planTimeout",
		Default: "10m",
		Meaning: "The limit of one review",
	})
)
