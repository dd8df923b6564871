// Discovers the nodes behind an address, prints them, and then stores and prints a value through them.
const Memcached = require('memcached-elasticache');

const [endpoint, key, value] = process.argv.slice(2);
const cache = new Memcached(endpoint);
const check = (error) => { if (error) throw error; };

cache.on('autoDiscoverFailure', check);
cache.on('autoDiscover', (nodes) => {
  console.log(nodes.join());
  cache.set(key, value, 0, (error) => {
    check(error);
    cache.get(key, (error, read) => {
      check(error);
      process.stdout.write(`${read}\n`, () => process.exit());
    });
  });
});
