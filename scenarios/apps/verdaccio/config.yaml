# A registry with no upstream. Only a signed-in user sees the packages of @shop.
storage: ./storage
auth:
  htpasswd: { file: ./htpasswd }
uplinks: {}
packages:
  "@shop/*": { access: $authenticated, publish: $authenticated }
  "**": { access: $all, publish: $authenticated }
web: { gravatar: false }
middlewares:
  audit: { enabled: false }
log: { type: stdout, level: warn }
