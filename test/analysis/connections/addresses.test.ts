import { expect, test } from 'vitest';
import { addressesIn } from '../../../src/analysis/connections/addresses';

const found = (text: string, setting = '') =>
  addressesIn(text, setting).map(({ host, port, offset }) => {
    expect(text.slice(offset, offset + host.length)).toBe(host);
    return port ? `${host}:${port}` : host;
  });

test.each([
  ['URL', 'postgres://ana:p%40ss@db.shop:5432/orders?ssl=true', ['db.shop:5432']],
  ['URL', 'jdbc:postgresql://db/orders', ['db']],
  ['URL', 'mongodb://db-0.db:27017,db-1.db:27017/a', ['db-0.db:27017', 'db-1.db:27017']],
  ['TARGET', 'dns:///stock:50051', ['stock:50051']],
  ['DSN', 'ana:secret@tcp(db:3306)/orders', ['db:3306']],
  ['BROKERS', 'kafka-0:9092,kafka-1:9092', ['kafka-0:9092', 'kafka-1:9092']],
  ['DB_HOST', 'db', ['db']],
  ['CACHE', 'cache.shop.svc.cluster.local', ['cache.shop.svc.cluster.local']],
  ['', '--redis-addr=cache:6379', ['cache:6379']],
  ['--db-host', 'db', ['db']],
  ['', 'until pg_isready -h db; do sleep 1; done', ['db']],
  ['', 'upstream app {\n  server web:8080; # was old:80\n}\n# proxy_pass http://gone;\n', ['web:8080']],
  ['', 'database:\n  host: db\ntargets:\n  - stock:9100\n', ['db', 'stock:9100']],
  ['MODE', 'prod', []],
  ['IMAGE', 'redis:7', []],
  ['ALLOWED_ORIGINS', 'http://web:3000,http://admin:3000', []],
  ['', 'allowed_origins:\n  - http://web:3000\n', []],
  ['NEXT_PUBLIC_API', 'http://api:8080', []],
  ['BUCKET', 's3://backups/a', []],
  ['URL', 'http://${PREFIX}-db:5432 http://db.${NAMESPACE}.svc {{ .name }}-cache:6379', []],
])('%s=%j', (setting, text, addresses) => {
  expect(found(text, setting)).toEqual(addresses);
});
