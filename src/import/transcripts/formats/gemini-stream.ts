/** The output of `gemini -o stream-json`. It has each call and its result, and usage only as totals at its end. */
import { countIn, type JsonObject, objectIn, textIn } from '../../../base/json.js';
import { excerpt } from '../../../base/text.js';
import { textContent } from '../../../wire/message.js';
import { openAiUsage } from '../../../wire/openai-parts.js';
import type { Usage } from '../../../wire/usage.js';
import type { Transcript } from '../transcript.js';
import type { Format, RecordReader } from './format.js';
import { routeOf } from './gemini-cli.js';

/** Only the total has the model's thoughts. */
function usageIn({ input_tokens: input, cached, output_tokens, total_tokens }: JsonObject): Usage {
  const output = Math.max(countIn(output_tokens), countIn(total_tokens) - countIn(input));
  return openAiUsage({ input, cached, written: 0, output });
}

class GeminiStreamReader implements RecordReader {
  private model = '';
  private run = '';
  private isRunning = false;
  /** The model has written something since the last result or prompt. */
  private isAnswering = false;

  constructor(private readonly transcript: Transcript) {
    transcript.notes.count('totals-only');
  }

  read(record: JsonObject): void {
    const { transcript } = this;
    const type = textIn(record.type);
    const id = textIn(record.tool_id);
    transcript.noteTime(record.timestamp);
    const isModels = type === 'tool_use' || record.role === 'assistant';
    if (isModels && !this.isAnswering)
      transcript.openTurn(transcript.main, this.model, [[this.run, textIn(record.timestamp)]]);
    this.isAnswering = isModels;
    if (type === 'init') {
      this.model = textIn(record.model);
      this.run = `${textIn(record.session_id)} ${textIn(record.timestamp)}`;
      this.isRunning = true;
    } else if (type === 'message') {
      transcript.addContent(transcript.main, isModels ? 'assistant' : 'user', textContent(textIn(record.content)));
      if (!isModels) transcript.notePrompt(textIn(record.content));
    } else if (type === 'tool_use') {
      const { tool_name: name, parameters: args = {} } = record;
      transcript.addCall(transcript.main, { type: 'call', id, name: textIn(name), args }, routeOf({ name, args }));
    } else if (type === 'tool_result') {
      const content = textContent(textIn(record.output ?? objectIn(record.error).message));
      transcript.calls.answer({ id, content, isError: record.status !== 'success' });
    } else if (type === 'result') this.result(record);
    else if (type !== 'error') transcript.notes.count('unknown-record', type);
  }

  end(): void {
    if (!this.isRunning) return;
    this.transcript.notes.count('no-total');
    this.transcript.unfinished = 'the stream has no "result" line';
  }

  private result({ status, error, stats }: JsonObject): void {
    const { transcript } = this;
    const byModel = Object.entries(objectIn(objectIn(stats).models ?? { [this.model]: stats }));
    transcript.noteTotals(
      this.run,
      byModel.map(([model, counts]) => [model, usageIn(objectIn(counts))]),
    );
    if (status !== 'success')
      transcript.failure = `it ended in an error: ${excerpt(textIn(objectIn(error).message), 200)}`;
    this.isRunning = false;
  }
}

export const GEMINI_STREAM: Format = {
  host: 'gemini-cli',
  recognises: ({ type, session_id }) => type === 'init' && typeof session_id === 'string',
  Reader: GeminiStreamReader,
};
