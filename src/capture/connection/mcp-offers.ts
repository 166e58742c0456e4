/** What an MCP server offers besides its tools. */

type RequestOptions = { timeout: number; signal?: AbortSignal };

/** A server's resources and prompts. */
export interface Library {
  readResource(params: { uri: string }, options: RequestOptions): Promise<unknown>;
  getPrompt(params: { name: string; arguments?: Record<string, string> }, options: RequestOptions): Promise<unknown>;
  listResources(params: undefined, options: RequestOptions): Promise<{ resources: { uri: string }[] }>;
  listPrompts(params: undefined, options: RequestOptions): Promise<{ prompts: ListedPrompt[]; nextCursor?: string }>;
}

export interface ListedPrompt {
  name: string;
  arguments?: { name: string }[];
}
