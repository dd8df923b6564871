package frontend

import (
	"bufio"
	"bytes"
	"io"
	"log/slog"
	"net"
	"net/netip"
	"path/filepath"

	"example.com/memcached-operator/internal/contract/credentials"
	"example.com/memcached-operator/internal/dataplane/secret"
	"example.com/memcached-operator/internal/dataplane/wire"
)

func followCredentials(config Config, log *slog.Logger) (*secret.Value[credentials.Credentials], error) {
	keys := append(config.Login.Keys(), credentials.FingerprintKey)
	files := make([]secret.File, len(keys))
	for i, key := range keys {
		files[i] = secret.File{Path: filepath.Join(config.AuthDir, key), Optional: key == credentials.PreviousPasswordKey || key == credentials.FingerprintKey}
	}
	return secret.Follow(log, func(contents [][]byte) (credentials.Credentials, error) {
		data := map[string][]byte{}
		for i, key := range keys {
			data[key] = contents[i]
		}
		return config.Login.Parse(data)
	}, files...)
}

// login answers as memcached does, with -Y for text clients and -S for binary
// ones, until the client has logged in. It returns what was read beyond that.
func (f *Frontend) login(client net.Conn, early []byte, how *admission) ([]byte, error) {
	in := bufio.NewReaderSize(rewound(client, early), wire.MaxLine)
	first, err := in.Peek(1)
	if err != nil {
		return nil, err
	}
	// An attempt reads one request of a login, and gives its reply.
	attempt, isLogin := f.textAttempt, f.isTextLogin
	if wire.ProtocolOf(first[0]) == wire.Binary {
		attempt, isLogin = f.binaryAttempt, isBinaryLogin
	}
	for !f.config.AllowAnonymous || isLogin(in) {
		reply, loggedIn, err := attempt(in, how)
		if len(reply) > 0 {
			if _, err := client.Write(reply); err != nil {
				return nil, err
			}
		}
		if loggedIn || err != nil {
			return buffered(in), err
		}
	}
	// The client does not log in, and its request is still unread.
	if in.Buffered() == 0 {
		return nil, errNotAdmitted
	}
	f.anonymous.Add(1)
	how.anonymous = true
	return buffered(in), nil
}

func buffered(in *bufio.Reader) []byte {
	rest, _ := in.Peek(in.Buffered())
	return bytes.Clone(rest)
}

// textAttempt expects a set of any key whose value is "username password".
func (f *Frontend) textAttempt(in *bufio.Reader, client *admission) (reply []byte, loggedIn bool, err error) {
	line, err := in.ReadSlice('\n')
	if err != nil {
		return nil, false, err
	}
	size, isSet := setSize(line)
	if !isSet {
		f.refuseNoLogin(client.address)
		return clientError("unauthenticated"), false, nil
	}
	if size > wire.MaxLine {
		f.refuseNoLogin(client.address)
		return clientError("auth token too long"), false, errNotAdmitted
	}
	value := make([]byte, size+2)
	if _, err := io.ReadFull(in, value); err != nil {
		return nil, false, err
	}
	token, terminated := bytes.CutSuffix(value, []byte("\r\n"))
	username, password, paired := bytes.Cut(token, []byte(" "))
	switch {
	case !terminated:
		return clientError("bad command line termination"), false, nil
	case !paired:
		f.refuseNoLogin(client.address)
		return clientError("bad authentication token format"), false, nil
	case !f.accepts(username, password, client):
		return clientError("authentication failure"), false, nil
	}
	return []byte("STORED\r\n"), true, nil
}

// setSize gives the length of the value, if line begins a set.
func setSize(line []byte) (size uint64, isSet bool) {
	words := bytes.Fields(line)
	if len(words) < 5 || string(words[0]) != "set" {
		return 0, false
	}
	return wire.Number(words[4])
}

func clientError(why string) []byte { return []byte("CLIENT_ERROR " + why + "\r\n") }

// binaryAttempt expects SASL PLAIN.
func (f *Frontend) binaryAttempt(in *bufio.Reader, client *admission) (reply []byte, loggedIn bool, err error) {
	header := make(wire.Header, wire.HeaderSize)
	if _, err := io.ReadFull(in, header); err != nil {
		return nil, false, err
	}
	if !header.IsRequest() {
		return nil, false, errNotAdmitted
	}
	failure := header.AppendReply(nil, wire.StatusAuthError, nil, "Auth failure.")
	if header.BodyLen() > wire.MaxLine || int64(header.ExtrasLen()+header.KeyLen()) > header.BodyLen() {
		return failure, false, errNotAdmitted
	}
	body := make([]byte, header.BodyLen())
	if _, err := io.ReadFull(in, body); err != nil {
		return nil, false, err
	}
	switch header.Opcode() {
	case wire.OpVersion:
		version, err := f.version()
		if err != nil {
			return nil, false, err
		}
		return header.AppendReply(nil, wire.StatusOK, nil, version), false, nil
	case wire.OpSASLMechs:
		return header.AppendReply(nil, wire.StatusOK, nil, "PLAIN"), false, nil
	case wire.OpSASLAuth:
		// The message is: identity to act as, NUL, username, NUL, password.
		mechanism, message := body[:header.KeyLen()], bytes.Split(body[header.KeyLen():], []byte{0})
		if bytes.EqualFold(mechanism, []byte("PLAIN")) && len(message) == 3 && f.accepts(message[1], message[2], client) {
			return header.AppendReply(nil, wire.StatusOK, nil, "Authenticated"), true, nil
		}
		return failure, false, nil
	case wire.OpSASLStep:
		return failure, false, nil
	default:
		f.refuseNoLogin(client.address)
		return failure, false, errNotAdmitted
	}
}

// Admits reports whether a client with this login, which may be empty, would be let in.
// It is for the port that only a port-forward reaches.
func (f *Frontend) Admits(username, password []byte) bool {
	return f.credentials == nil || f.config.AllowAnonymous || f.accepts(username, password, &admission{address: netip.AddrFrom4([4]byte{127, 0, 0, 1})})
}

// accepts notes a right password in client.
func (f *Frontend) accepts(username, password []byte, client *admission) bool {
	expected, _ := f.credentials.Get()
	if expected.Match(username, password) {
		client.password = credentials.DigestOf(password)
		return true
	}
	// The user name is left out, since what looks like a login may be the value of an ordinary set.
	f.wrongLogins.add(f.log, "refused a wrong login", client.address)
	return false
}

func (f *Frontend) refuseNoLogin(client netip.Addr) {
	f.noLogins.add(f.log, "refused a request from a client that has not logged in", client)
}
