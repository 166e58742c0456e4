/** The text that a home-made loop exchanges with a model, in place of the provider's tool calls. */
import type { ToolDefinition } from '../recording/call.js';

export function loopSystemPrompt(tools: ToolDefinition[], instructions: string): string {
  const list = tools.map(
    ({ name, description = '', input_schema }) => `- ${name}: ${description}\n  Input: ${JSON.stringify(input_schema)}`,
  );
  const rules = [
    'Do the task with the tools below. Answer each turn with one JSON object and nothing else.',
    `To call a tool: ${loopCall('NAME', {})}`,
    `When the task is done: ${loopFinish('TEXT')}`,
  ];
  return [rules.join('\n'), `Tools:\n${list.join('\n')}`, instructions].filter(Boolean).join('\n\n');
}

export function loopCall(tool: string, args: unknown): string {
  return JSON.stringify({ action: 'call', tool, args });
}

export function loopFinish(answer: string): string {
  return JSON.stringify({ action: 'finish', answer });
}

/** What goes before a tool's reply. */
export function loopResultHeading(tool: string): string {
  return `Result of ${tool}:\n`;
}
