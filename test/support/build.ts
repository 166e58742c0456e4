import { execFileSync } from 'node:child_process';

/** Tests of the command and the library run `dist`, which must be current however vitest is started. */
export default function build() {
  execFileSync(process.execPath, ['scripts/setup.js'], { stdio: 'inherit' });
}
