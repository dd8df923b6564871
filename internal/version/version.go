// Package version holds the version of this build.
package version

// Version is set by the linker.
var Version = "dev"

// Source is the repository's address, from config/publisher.yaml. It is set by the linker.
var Source = "https://example.com/memcached-operator"

// Manual is the address of a page under docs/, as it is in this build's release.
func Manual(page string) string {
	revision := "v" + Version
	if Version == "dev" {
		revision = "HEAD"
	}
	return Source + "/blob/" + revision + "/docs/" + page
}
