package stats

const (
	// ItemsPortPath, on a router's status port, gives the number of the loopback port that has ItemsPath.
	// That port takes TLS if the cache's clients need certificates, and then asks for one too.
	ItemsPortPath = "/items-port"
	// ItemsPath takes a POST of an ItemsRequest, and answers with lines of Progress.
	ItemsPath = "/items"

	// MostListed is the highest Limit.
	MostListed = 1000
)

// An ItemsRequest lists or deletes the items whose keys begin with Prefix.
type ItemsRequest struct {
	Prefix []byte `json:"prefix,omitempty"`
	// Delete has them removed, and leaves the fields below without effect.
	Delete bool `json:"delete,omitempty"`
	// IdleSeconds leaves out the items that have been used more recently.
	IdleSeconds int64 `json:"idleSeconds,omitempty"`
	// Limit, unless it is 0, lists only so many: the Largest, or else the first by key.
	Limit   int  `json:"limit,omitempty"`
	Largest bool `json:"largest,omitempty"`
}

// An Item is what memcached tells of one without reading it.
type Item struct {
	// Key may hold any bytes.
	Key []byte `json:"key"`
	// Bytes includes the key and memcached's header.
	Bytes       int64 `json:"bytes"`
	IdleSeconds int64 `json:"idleSeconds"`
	// TTLSeconds is 0 if it never expires.
	TTLSeconds int64 `json:"ttlSeconds,omitempty"`
}

// Progress is what has been done for an ItemsRequest since the Progress before.
type Progress struct {
	Scanned int64 `json:"scanned,omitempty"`
	Deleted int64 `json:"deleted,omitempty"`
	// Items are those of the member with that ordinal. One can come again, if its member failed before it had finished.
	Items  []Item `json:"items,omitempty"`
	Member int    `json:"member,omitempty"`
	// Matched and MatchedBytes count each item once, whether or not it is within the Limit.
	Matched      int64 `json:"matched,omitempty"`
	MatchedBytes int64 `json:"matchedBytes,omitempty"`
	// Waiting says, for a user, why the work must wait.
	Waiting string `json:"waiting,omitempty"`
	// The last one has Done, or an Error.
	Done  bool   `json:"done,omitempty"`
	Error string `json:"error,omitempty"`
}
