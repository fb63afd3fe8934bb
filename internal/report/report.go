// Package report holds the JSON documents that commands and tools return. Their
// fields are a public contract: add to them, and never change or remove one.
package report

// Schema returns the value of a document's "schema" field.
func Schema(name string) string { return "git-shepherd." + name + ".v1" }

// Short abbreviates a commit's ID for a person.
func Short(id string) string { return id[:min(len(id), 10)] }
