# yaml-language-server: $schema=../../../schemas/scenario.json
format: 1
task: List the first hundred open orders, with their customers.
steps:
  - do:
      verb: query
      with:
        sql: >-
          select o.id, c.name, c.city, o.placed, o.total from orders o join customers c on c.id = o.customer_id
          where status = 'open' order by o.id limit 100
      shows: Customer 101
