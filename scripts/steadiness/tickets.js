// Prints five tickets with new ids, times, hashes, ages, durations and signed links at every run. WORDS is the number of words in a remark.
import { randomBytes, randomInt, randomUUID } from 'node:crypto';

const tickets = [1, 2, 3, 4, 5].map((number) => ({
  id: randomUUID(),
  title: `Ticket number ${number}`,
  status: 'open',
  commit: randomBytes(4).toString('hex'),
  updatedAt: new Date(Math.random() * 2e12).toISOString(),
  seen: ['just now', 'yesterday', `${randomInt(2, 60)} minutes ago`][randomInt(3)],
  took: `${randomInt(1, 3000) / 10 ** randomInt(3)} ms`,
  file: `https://files.test/${number}?sig=${encodeURIComponent(randomBytes(32).toString('base64'))}`,
}));
console.log(JSON.stringify({ tickets, remark: `None${' more'.repeat(Number(process.env.WORDS))}` }));
