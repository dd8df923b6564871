package admin

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"io"

	"example.com/memcached-operator/internal/dataplane/wire"
)

const (
	opGet      wire.Opcode = 0x00
	opDelete   wire.Opcode = 0x04
	opSASLAuth wire.Opcode = 0x21
)

// A BinaryConn speaks the binary protocol, which alone can name every key.
type BinaryConn struct{ conn *Conn }

// NewBinaryConn wraps a connection on which nothing has been sent.
func NewBinaryConn(conn io.ReadWriter) BinaryConn { return BinaryConn{NewConn(conn)} }

func appendPacket(out []byte, opcode wire.Opcode, key, value []byte) []byte {
	header := bytes.Clone(wire.Binary.Noop())
	header[1] = byte(opcode)
	binary.BigEndian.PutUint16(header[2:], uint16(len(key)))
	binary.BigEndian.PutUint32(header[8:], uint32(len(key)+len(value)))
	return append(append(append(out, header...), key...), value...)
}

// reply returns the body of a success. It reports false for "not found", and any other status as an error.
func (b BinaryConn) reply(request string) (body []byte, found bool, _ error) {
	header := make(wire.Header, wire.HeaderSize)
	_, err := io.ReadFull(b.conn.In, header)
	if err == nil && (!header.IsReply() || header.BodyLen() > maxValue) {
		return nil, false, Unexpected(request, header)
	}
	var data bytes.Buffer
	if err == nil {
		_, err = io.CopyN(&data, b.conn.In, header.BodyLen())
	}
	switch {
	case err != nil:
		return nil, false, fmt.Errorf("memcached: %w", err)
	case header.Status() != wire.StatusOK && header.Status() != wire.StatusNotFound:
		return nil, false, fmt.Errorf("memcached answered %s with status %#x: %.200q", request, header.Status(), data.Bytes())
	}
	return data.Bytes(), header.Status() == wire.StatusOK, nil
}

func (b BinaryConn) ask(request string, opcode wire.Opcode, key, value []byte) (body []byte, found bool, _ error) {
	if _, err := b.conn.Out.Write(appendPacket(nil, opcode, key, value)); err != nil {
		return nil, false, fmt.Errorf("memcached: %w", err)
	}
	return b.reply(request)
}

// Login uses SASL's PLAIN.
func (b BinaryConn) Login(username, password string) error {
	_, _, err := b.ask("the login", opSASLAuth, []byte("PLAIN"), []byte("\x00"+username+"\x00"+password))
	return err
}

// Get returns nil for a miss.
func (b BinaryConn) Get(key []byte) (*Value, error) {
	const flagsSize = 4
	body, found, err := b.ask("get", opGet, key, nil)
	if !found || len(body) < flagsSize {
		return nil, err
	}
	return &Value{Data: body[flagsSize:], Flags: binary.BigEndian.Uint32(body)}, nil
}

// Delete returns how many of the keys had an item.
func (b BinaryConn) Delete(keys [][]byte) (deleted int64, _ error) {
	var requests []byte
	for _, key := range keys {
		requests = appendPacket(requests, opDelete, key, nil)
	}
	return b.conn.pipeline(requests, len(keys), func() (bool, error) {
		_, found, err := b.reply("delete")
		return found, err
	})
}
