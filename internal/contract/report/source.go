package report

// Source is what a member knows of the memcached that its cache takes over from. Only the first member looks at
// that, so the others set nothing but Forwarding. No text in it comes from the source, which may be any server.
type Source struct {
	// Forwarding says that the member passes some slots' requests to the source, and Copied that it has ended that with a copy.
	Forwarding bool `json:"forwarding,omitempty"`
	Copied     bool `json:"copied,omitempty"`
	// Tried says that the fields below are set.
	Tried bool `json:"tried,omitempty"`
	// Unusable says, for a user, why requests cannot go to the source, and Unlisted why its items cannot be copied.
	Unusable string `json:"unusable,omitempty"`
	Unlisted string `json:"unlisted,omitempty"`
	// UsedBytes is what its items take. It is measured only while the copy is about to begin.
	UsedBytes int64 `json:"usedBytes,omitempty"`
	// Quiet says that nobody else has written to it for a while, and Disturbed that somebody has. Until the member can tell, neither is set.
	Quiet     bool `json:"quiet,omitempty"`
	Disturbed bool `json:"disturbed,omitempty"`
	// Alone says that nobody else was connected to it at the last look. That is taken only while the copy is about to begin.
	Alone bool `json:"alone,omitempty"`
}
