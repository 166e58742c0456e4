/** Field types that several file formats share. */
import * as z from 'zod';
import { messageOf } from './errors.js';

export const pattern = z.string().superRefine((source, context) => {
  try {
    RegExp(source);
  } catch (error) {
    context.addIssue({ code: 'custom', message: messageOf(error) });
  }
});

export const seconds = z.number().positive().max(3600);
export const nonEmpty = z.string().min(1, 'must not be empty.');
