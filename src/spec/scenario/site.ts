export type SiteSpec = { allow: string[] } & (
  | { kind: 'shop' }
  | { kind: 'static'; dir?: string; package?: string }
  | { kind: 'url'; url: string; command?: string; package?: string; cwd: string }
);
