"""pymemcache with TLS and a password. It stores its second argument under its first, and prints what it reads back.

MEMCACHED_BINDING is where the binding Secret is mounted.
"""

import os
import ssl
import sys
from pathlib import Path

from pymemcache.client.base import Client, PooledClient
from pymemcache.exceptions import MemcacheClientError

binding = Path(os.environ["MEMCACHED_BINDING"])


class SecureClient(Client):
    """Reads the binding for each connection, and so follows a new password or CA."""

    def _connect(self) -> None:
        self.tls_context = ssl.create_default_context(cafile=binding / "ca.crt")
        login = (binding / "username").read_bytes() + b" " + (binding / "password").read_bytes()
        super()._connect()
        # The login is a set. Client.set would send it with noreply, and through the serializer.
        try:
            self.sock.sendall(b"set login 0 0 %d\r\n%s\r\n" % (len(login), login))
            with self.sock.makefile("rb") as replies:
                reply = replies.readline()
            if reply != b"STORED\r\n":
                raise MemcacheClientError(f"logging in: {reply!r}")
        except BaseException:
            self.close()
            raise


class SecurePool(PooledClient):
    client_class = SecureClient


cache = SecurePool((binding / "servers").read_text(), connect_timeout=5, timeout=5, no_delay=True, default_noreply=False)

key, value = sys.argv[1:]
cache.set(key, value)
print(cache.get(key).decode())
