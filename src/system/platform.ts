import { UserError } from '../base/errors.js';

/** Trials need a POSIX shell, signals and process groups. */
export function refuseWindows(): void {
  if (process.platform === 'win32')
    throw new UserError(
      'toolmeter does not run on Windows itself. Use WSL: https://learn.microsoft.com/windows/wsl/install',
    );
}
