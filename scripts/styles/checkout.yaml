format: 1
name: checkout
task: Buy the leek seeds, send them to Ada at 1 Mill Lane, Ely, CB7 4DL, and find the order's number.
site: { dir: site }
steps:
  - goto: /catalogue.html
  - click: { role: link, name: Leek }
  - click: { role: button, name: Buy }
  - fill: { role: textbox, name: Name, value: Ada }
  - fill: { role: textbox, name: Street, value: 1 Mill Lane }
  - fill: { role: textbox, name: Town, value: Ely }
  - fill: { role: textbox, name: Postcode, value: CB7 4DL }
  - click: { role: button, name: Continue }
  - click: { role: button, name: Place order }
  - see: Your order is number
verify:
  - requested: { request: POST /review.html, fields: { town: Ely, postcode: CB7 4DL } }
  - requested: POST /done.html
