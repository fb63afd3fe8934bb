module github.com/gitshepherd/git-shepherd

go 1.26.0

require (
	github.com/matryer/is v1.4.1
	github.com/tidwall/gjson v1.21.3
	golang.org/x/text v0.45.0
)

require (
	github.com/tidwall/match v1.2.0 // indirect
	github.com/tidwall/pretty v1.3.1 // indirect
)
