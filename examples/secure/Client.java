import java.nio.file.Files;
import java.nio.file.Path;
import javax.security.auth.callback.CallbackHandler;
import net.spy.memcached.AddrUtil;
import net.spy.memcached.ConnectionFactoryBuilder;
import net.spy.memcached.FailureMode;
import net.spy.memcached.MemcachedClient;
import net.spy.memcached.auth.AuthDescriptor;
import net.spy.memcached.auth.PlainCallbackHandler;

/**
 * spymemcached with a password. It has no TLS, so it goes through the sidecar in sidecar.yaml, which is at
 * MEMCACHED_SIDECAR. It stores its second argument under its first, and prints what it reads back.
 * MEMCACHED_BINDING is where the binding Secret is mounted.
 */
public class Client {
  public static void main(String[] args) throws Exception {
    Path binding = Path.of(System.getenv("MEMCACHED_BINDING"));
    // This reads the binding for each connection, and so follows a new password.
    CallbackHandler login = callbacks -> new PlainCallbackHandler(
        Files.readString(binding.resolve("username")), Files.readString(binding.resolve("password"))).handle(callbacks);
    ConnectionFactoryBuilder settings = new ConnectionFactoryBuilder()
        .setProtocol(ConnectionFactoryBuilder.Protocol.BINARY)
        .setAuthDescriptor(new AuthDescriptor(new String[] {"PLAIN"}, login))
        .setFailureMode(FailureMode.Retry)
        .setMaxReconnectDelay(1)
        .setAuthWaitTime(5000)
        .setOpTimeout(5000)
        .setDaemon(true);
    MemcachedClient cache = new MemcachedClient(settings.build(), AddrUtil.getAddresses(System.getenv("MEMCACHED_SIDECAR")));

    try {
      if (!cache.set(args[0], 0, args[1]).get()) {
        throw new IllegalStateException("not stored");
      }
      System.out.println(cache.get(args[0]));
    } finally {
      cache.shutdown();
    }
  }
}
