format: 1
name: login
task: Sign in as ada with the password seedling, and take a screenshot of the account page.
site: { dir: site }
steps:
  - goto: /login.html
  - fill: { role: textbox, name: User, value: ada }
  - fill: { role: textbox, name: Password, value: seedling }
  - click: { role: button, name: Enter }
  - see: You are signed in
  - screenshot: {}
verify:
  - requested: { request: POST /account.html, fields: { user: ada } }
