import { encodePiece } from './encoders.js';
import { sumOverPieces } from './pieces.js';

/** Reference tokens: exactly js-tiktoken's `o200k_base`, with special tokens read as plain text. */
export const countTokens: (text: string) => number = sumOverPieces((piece) => encodePiece(piece).length);
