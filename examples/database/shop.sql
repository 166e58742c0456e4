-- Made-up data, the same on every run.
create table customers (id int primary key, name text not null, city text not null, email text not null);
create table orders (
  id int primary key,
  customer_id int not null references customers,
  placed date not null,
  status text not null,
  total numeric(8, 2) not null
);
insert into customers
select n, 'Customer ' || n, (array['Oslo', 'Lima', 'Pune', 'Kyoto', 'Accra'])[1 + n % 5], 'c' || n || '@example.com'
from generate_series(1, 200) n;
insert into orders
select n, 1 + n * 37 % 200, date '2026-01-01' + n % 300, (array['open', 'paid', 'sent'])[1 + n % 3], 5 + n * 7919 % 50021 / 100.0
from generate_series(1, 3000) n;
