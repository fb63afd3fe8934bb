//go:build !unix

package sweep

import "io/fs"

func deviceOf(fs.FileInfo) uint64 { return 0 }
