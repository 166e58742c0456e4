format: 1
task: Sign in as admin@test.com with pass123.

# The built-in shop. For your own application, use one of:
#   site: { url: "http://localhost:3000" }
#   site: { command: npm start, url: "http://localhost:3000" }
site: shop

# A value can come from the environment, as in value: "${PASSWORD}". It is then kept out of every report.
steps:
  - goto: /login
  - fill: { role: textbox, name: Email, value: admin@test.com }
  - fill: { role: textbox, name: Password, value: pass123 }
  - click: { role: button, name: Sign in }
  - see: Welcome back
