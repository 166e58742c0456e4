/** Hides what differs between two runs of the same thing: times, ports, pids and temporary folders. */
export function withoutVolatile(text: string): string {
  return text
    .replace(/\d{4}-\d\d-\d\d[T ]\d\d[-:]\d\d[-:]\d\d([-.]\d+)?Z?|\b1\d{12}\b/g, '<time>')
    .replace(/(127\.0\.0\.1|localhost|\[::1\]):\d+|\b(port):? ?\d+/gi, (_, host?: string, word?: string) =>
      host ? `${host}:<port>` : `${word} <port>`,
    )
    .replace(/\b(pid)\W{1,3}\d+/gi, '$1 <pid>')
    .replace(/(\/[\w.-]{1,64}){0,8}\/tm-\d{12}/g, '<trial>');
}
