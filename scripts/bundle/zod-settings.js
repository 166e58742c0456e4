import { config } from 'zod';

// Most schemas are used once, and compiling one takes longer than running it.
config({ jitless: true });
