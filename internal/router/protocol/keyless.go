package protocol

import "bytes"

const (
	notAvailable = " is not available through the router"
	delayedFlush = "flush_all with a delay"
)

// keyless reads the text commands that are about a server, and not about an item.
func (p *Parser) keyless(command []byte, args [][]byte) {
	r := &p.request
	switch string(command) {
	case "version":
		r.Action = Version
	case "quit":
		r.Action, r.Close = Answer, true
	case "stats":
		p.stats(args)
	case "watch":
		p.refuse("watch")
	case "config":
		if isClusterRequest(args) {
			r.Action = Discover
		} else {
			p.administration(command, args)
		}
	default:
		p.administration(command, args)
	}
}

// administration reads the commands that memcached looks for last, and rejects those that it does not know.
func (p *Parser) administration(command []byte, args [][]byte) {
	p.request.Spec.quiet = string(command) == "noreply"
	if len(args) > 0 {
		p.noteNoreply(args)
	}
	switch r := &p.request; string(command) {
	case "flush_all":
		p.flush(args)
	case "verbosity":
		p.verbosity(args)
	case "lru_crawler":
		p.refuseDump("lru_crawler")
	case "lru", "slabs", "cache_memlimit", "extstore", "refresh_certs", "shutdown":
		p.refuse(string(command))
	default:
		// This keeps a web page from having a browser send commands.
		if len(args) > 0 && bytes.HasPrefix(args[len(args)-1], []byte("HTTP/")) {
			r.Action, r.Fault, r.Close = Answer, Malformed, true
			return
		}
		p.reject(Malformed, unknownCommand)
	}
}

func (p *Parser) refuse(what string) { p.reject(Unsupported, "CLIENT_ERROR "+what+notAvailable) }

// refuseDump is for the commands that list keys. PHP's getAllKeys takes a CLIENT_ERROR or a
// SERVER_ERROR for the end of the list, and would return an empty one as a success.
func (p *Parser) refuseDump(what string) { p.reject(Unsupported, "ERROR "+what+notAvailable) }

// flush reads: flush_all [DELAY] [noreply].
func (p *Parser) flush(args [][]byte) {
	delay, ok := int32(0), true
	if len(args) > 1 || len(args) == 1 && !p.request.Spec.quiet {
		delay, ok = signed32(args[0])
	}
	switch {
	case !ok:
		p.reject(Malformed, badExpiry)
	case delay > 0:
		p.refuse(delayedFlush)
	default:
		p.request.Action = Flush
	}
}

// verbosity changes nothing, so a client that reads no reply has nothing to learn of a bad level.
func (p *Parser) verbosity(args [][]byte) {
	ok := len(args) > 0
	if ok {
		_, ok = unsigned32(args[0])
	}
	if ok || p.request.Spec.quiet {
		p.answer("OK")
	} else {
		p.reject(Malformed, badFormat)
	}
}

func (p *Parser) stats(args [][]byte) {
	var group []byte
	if len(args) > 0 {
		group = args[0]
	}
	switch fault := statsFault(group); {
	case fault == NoFault:
		p.request.Action, p.request.Key = Stats, group
	case string(group) == "cachedump":
		p.refuseDump("stats cachedump")
	case fault == Unsupported:
		p.refuse("stats " + string(group))
	default:
		p.reject(Malformed, unknownCommand)
	}
}

// ResetStats is the group that sets the counters back to zero.
const ResetStats = "reset"

// statsFault admits the groups that can be added up over members.
func statsFault(group []byte) Fault {
	switch string(group) {
	case "", "settings", "items", "slabs", "sizes", ResetStats:
		return NoFault
	case "cachedump", "detail", "conns", "extstore":
		return Unsupported
	}
	return Malformed
}
