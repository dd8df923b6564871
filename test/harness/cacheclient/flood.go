package main

import (
	"fmt"
	"io"
	"net"
	"strings"
	"sync"
	"time"
)

// flood fills a server's connection table for ten seconds. A third of the clients ask for large values and
// read none, a third store large values, and a third read long gets. It prints how many there were.
func flood(server string) error {
	const size, length = 500_000, 10 * time.Second
	set := fmt.Sprintf("set large 0 0 %d\r\n%s", size, strings.Repeat("x", size))
	habits := [][]byte{[]byte(strings.Repeat("get large\r\n", 50_000)), []byte(set + "\r\n"), []byte("get" + strings.Repeat(" none", 50_000) + "\r\n")}
	conns, err := connectAll(server)
	if err != nil {
		return err
	}
	if reply, err := conns[0].ask(set); reply != "STORED" {
		return fmt.Errorf("storing the large value: got %q: %w", reply, err)
	}
	var clients sync.WaitGroup
	for i, c := range conns {
		_ = c.SetDeadline(time.Now().Add(length))
		if i%len(habits) > 0 {
			go func() { _, _ = io.Copy(io.Discard, c.Conn) }()
		}
		clients.Go(func() {
			for err := error(nil); err == nil; {
				_, err = c.Write(habits[i%len(habits)])
			}
			// Without a reset, the server would go on to carry out what the kernel still has to send.
			_ = c.Conn.(*net.TCPConn).SetLinger(0)
			_ = c.Close()
		})
	}
	clients.Wait()
	fmt.Println(len(conns))
	return nil
}
