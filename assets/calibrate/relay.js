// Usage: relay.js SOCKET PORT COMMAND...
// Runs a host, and passes its connections to the scripted endpoint. A socket file is reachable from any network.
import { spawn } from 'node:child_process';
import { connect, createServer } from 'node:net';
import { pipeline } from 'node:stream';

const [socket, port, command, ...args] = process.argv.slice(2);

createServer((client) => pipeline(client, connect(socket), client, () => {})).listen(Number(port), '127.0.0.1', () => {
  spawn(command, args, { stdio: 'inherit' })
    .on('error', (error) => {
      console.error(error.message);
      process.exit(127);
    })
    .on('exit', (code, signal) => (signal ? process.kill(process.pid, signal) : process.exit(code)));
});
