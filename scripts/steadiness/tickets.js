// Prints five tickets with new ids, times and hashes at every run. WORDS is the number of words in a remark.
import { randomBytes, randomUUID } from 'node:crypto';

const tickets = [1, 2, 3, 4, 5].map((number) => ({
  id: randomUUID(),
  title: `Ticket number ${number}`,
  status: 'open',
  commit: randomBytes(4).toString('hex'),
  updatedAt: new Date(Math.random() * 2e12).toISOString(),
}));
console.log(JSON.stringify({ tickets, remark: `None${' more'.repeat(Number(process.env.WORDS))}` }));
