module github.com/gitshepherd/git-shepherd

go 1.26
