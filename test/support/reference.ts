import { Tiktoken } from 'js-tiktoken/lite';
import o200k from 'js-tiktoken/ranks/o200k_base';

const encoding = new Tiktoken(o200k);

/** Straight from js-tiktoken, so that a test does not check the meters against themselves. */
export function reference(text: string) {
  return encoding.encode(text, [], []).length;
}
