/** What each-file.ts does when the tests of the current file have ended. */
export const cleanUps: (() => void)[] = [];
