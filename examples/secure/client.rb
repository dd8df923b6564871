# Dalli 5 with TLS and a password. It stores its second argument under its first, and prints what it reads back.
# MEMCACHED_BINDING is where the binding Secret is mounted.

require 'dalli'
require 'json'

# Dalli 5 has no login of its own, so this adds one to every connection that the process's Dalli opens.
# It reads the binding each time, and so follows a new password or CA. In Rails, put it in an initializer.
module SecureMemcached
  def self.path(key) = File.join(ENV.fetch('MEMCACHED_BINDING'), key)
  def self.read(key) = File.read(path(key))

  def open(host, port, options = {})
    tls = OpenSSL::SSL::SSLContext.new
    tls.set_params(ca_file: SecureMemcached.path('ca.crt'))
    login = "#{SecureMemcached.read('username')} #{SecureMemcached.read('password')}"
    socket = super(host, port, options.merge(ssl_context: tls))
    # The login is a set, which must be the connection's first request.
    socket.write("set login 0 0 #{login.bytesize}\r\n#{login}\r\n")
    reply = socket.gets
    raise Dalli::DalliError, "logging in: #{reply.inspect}" unless reply == "STORED\r\n"

    socket
  rescue StandardError
    socket&.close
    raise
  end
end
Dalli::Socket::TCP.singleton_class.prepend(SecureMemcached)

cache = Dalli::Client.new(SecureMemcached.read('servers'), serializer: JSON, socket_timeout: 5, down_retry_delay: 1)

key, value = ARGV
cache.set(key, value)
puts cache.get(key)
