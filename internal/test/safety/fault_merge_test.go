package safety

// addFinishedSession adds a session to merge, which the base has overtaken. A check must pass first.
func (s *site) addFinishedSession() {
	finished := s.start("finished")
	s.commits = append(s.commits, finished.Commit("Finish", "finished", "done", ".env", "precious-4"))
	s.precious = append(s.precious, "precious-4")
	s.commits = append(s.commits, s.Commit("Meanwhile", "meanwhile", "done"))
	s.Git("config", "shepherd.check", "test -e finished -a -e meanwhile")
}

// mergeAgain checks that the work lands exactly once, and that nothing of the first try is left over.
func (s *site) mergeAgain(when string) {
	s.t.Helper()
	result := s.Try("merge", "finished") // The name is an error if the session has gone already.
	left := s.Sh(`
		git log -3 --format=%s main
		cat finished; echo
		git status --porcelain
		git branch --list '*finished'
		git worktree list | grep -e finished -e merging- || :`)
	if want := "Finish\nMeanwhile\n" + s.Git("log", "-1", "--format=%s", "origin/main") + "\ndone"; left != want {
		s.t.Fatalf("%s: merging again (%s) left:\n%s", when, result, left)
	}
}
