# yaml-language-server: $schema=../../../schemas/scenario.json
format: 1
task: Find the largest order, and then the other orders of its customer.
steps:
  - do:
      verb: query
      with: { sql: "select id, customer_id, total from orders order by total desc limit 1" }
      keep: { customer: { field: customer_id } }
  - do: { verb: query, with: { sql: "select * from customers where id = {{customer}}" }, shows: "@example.com" }
  - do:
      {
        verb: query,
        with: { sql: "select * from orders where customer_id = {{customer}} order by id" },
        shows: "504.88",
      }
