module github.com/gitshepherd/git-shepherd

go 1.26

require github.com/matryer/is v1.4.1
