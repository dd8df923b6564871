package main

import (
	"bufio"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"sync/atomic"
	"time"

	"example.com/memcached-operator/test/harness/traffic"
)

// A move is a line of input: where the application's requests go from now on.
type move struct {
	// Binding has the keys of the new cache's binding Secret.
	Binding map[string]string
	// Percent of the requests go there, and the rest to the old server.
	Percent int
}

// movingTraffic answers each move with a line, and prints its report when the input ends.
func movingTraffic(old string) error {
	servers, err := reach(func() (*traffic.Servers, error) { return traffic.List([]string{old}) })
	if err != nil {
		return err
	}
	var current atomic.Pointer[move]
	current.Store(&move{})
	servers.Dial = func(context.Context, string, string) (net.Conn, error) {
		c := &movingConn{old: old, move: &current}
		return c, c.choose()
	}
	ctx, stop := context.WithCancelCause(context.Background())
	go func() { stop(followMoves(&current)) }()
	report, err := traffic.Run(ctx, "moving", servers, traffic.UsualPace, func() { fmt.Println("started") }, traffic.Text, traffic.Text, traffic.Text)
	if cause := context.Cause(ctx); err != nil || !errors.Is(cause, context.Canceled) {
		return errors.Join(err, cause)
	}
	return json.NewEncoder(os.Stdout).Encode(report)
}

func followMoves(current *atomic.Pointer[move]) error {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		var next move
		if err := json.Unmarshal(lines.Bytes(), &next); err != nil {
			return err
		}
		first, err := retrying(func() (net.Conn, error) { return dialBinding(next.Binding) })
		if err != nil {
			return err
		}
		_ = first.Close()
		current.Store(&next)
		fmt.Println("moved")
	}
	return nil
}

// dialBinding uses TLS and logs in, with nothing but what the binding has.
func dialBinding(binding map[string]string) (net.Conn, error) {
	authorities := x509.NewCertPool()
	authorities.AppendCertsFromPEM([]byte(binding["ca.crt"]))
	secured, err := tls.DialWithDialer(&net.Dialer{Timeout: timeout / 6}, "tcp", binding["servers"], &tls.Config{RootCAs: authorities})
	if err != nil {
		return nil, err
	}
	login := binding["username"] + " " + binding["password"]
	reply, err := (&conn{secured, bufio.NewReader(secured)}).ask(fmt.Sprintf("set auth 0 0 %d\r\n%s", len(login), login))
	if err != nil || reply != "STORED" {
		return nil, errors.Join(fmt.Errorf("the login got %q", reply), err, secured.Close())
	}
	return secured, nil
}

// A movingConn chooses a server for each request that follows a reply, so one client reads through one address what it wrote through the other.
type movingConn struct {
	net.Conn
	old  string
	move *atomic.Pointer[move]
	// open has the connection to the old server and to the new one, once they are needed.
	open     [2]net.Conn
	answered bool
}

func (c *movingConn) choose() (err error) {
	now, which := c.move.Load(), 0
	if rand.N(100) < now.Percent {
		which = 1
	}
	switch {
	case c.open[which] != nil:
	case which == 0:
		c.open[0], err = dialer.Dial("tcp", c.old)
	default:
		c.open[1], err = dialBinding(now.Binding)
	}
	if err != nil {
		return err
	}
	c.Conn, c.answered = c.open[which], false
	return c.SetDeadline(time.Now().Add(timeout))
}

func (c *movingConn) Read(into []byte) (int, error) {
	c.answered = true
	return c.Conn.Read(into)
}

func (c *movingConn) Write(request []byte) (int, error) {
	if c.answered {
		if err := c.choose(); err != nil {
			return 0, err
		}
	}
	return c.Conn.Write(request)
}

func (c *movingConn) Close() (err error) {
	for _, open := range c.open {
		if open != nil {
			err = errors.Join(err, open.Close())
		}
	}
	return err
}
