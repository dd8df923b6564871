<?php
// php-memcached with a password. It has no TLS, so it goes through the sidecar in sidecar.yaml, which is at
// MEMCACHED_SIDECAR. It stores its second argument under its first, and prints what it reads back.
// MEMCACHED_BINDING is where the binding Secret is mounted. The login needs SASL's PLAIN: on Debian, libsasl2-modules.

$binding = getenv('MEMCACHED_BINDING');
[$host, $port] = explode(':', getenv('MEMCACHED_SIDECAR'));

// With a name the connection outlives the request, which saves a TLS handshake each time.
$cache = new Memcached('cache');
if (!$cache->getServerList()) {
    $cache->setOptions([Memcached::OPT_BINARY_PROTOCOL => true, Memcached::OPT_TCP_NODELAY => true]);
    $cache->addServer($host, (int) $port);
}
$cache->setSaslAuthData(file_get_contents("$binding/username"), file_get_contents("$binding/password"));

[, $key, $value] = $argv;
if (!$cache->set($key, $value)) {
    throw new RuntimeException($cache->getResultMessage());
}
echo $cache->get($key), "\n";
