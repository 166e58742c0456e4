# Models, by the provider's id. schemas/config.json explains the fields.
# Tool preambles, image rules and cache sizes are the providers' published figures; prices come from genai-prices.
# `checkedAs: null` marks a model that no recorded request covers: its figures are carried over from its base.
format: 1
models:
  # Claude, with the tokenizer used up to 4.6
  claude-sonnet-4-5:
    provider: anthropic
    host: claude-code
    api: messages
    tokenizer: claude-to-4.6
    framing: claude-4.5
    toolFormat: json
    defersTools: true
    toolPreamble: { auto: 496, forced: 588 }
    image: { rule: fit, patch: 28, longEdge: 1568, mostTokens: 1568 }
    window: 200000
    cache: { automatic: false, least: 1024, step: 1, chargesWrites: true }
    checkedAs: Claude 4.5 and 4.6
  claude-haiku-4-5:
    extends: claude-sonnet-4-5
    cache: { automatic: false, least: 4096, step: 1, chargesWrites: true }
  claude-opus-4-5: { extends: claude-haiku-4-5, keepsThinking: true }
  claude-sonnet-4-6:
    { extends: claude-sonnet-4-5, window: 1000000, keepsThinking: true, toolPreamble: { auto: 497, forced: 589 } }
  claude-opus-4-6: { extends: claude-opus-4-5, window: 1000000, toolPreamble: { auto: 497, forced: 589 } }
  claude-sonnet-4-0:
    extends: claude-sonnet-4-5
    aliases: [claude-sonnet-4]
    framing: claude-4
    toolPreamble: { auto: 313, forced: 315 }
    checkedAs: Claude 3 to 4.1
  claude-opus-4-0: { extends: claude-sonnet-4-0, aliases: [claude-opus-4] }
  claude-opus-4-1: { extends: claude-sonnet-4-0 }
  claude-3-7-sonnet: { extends: claude-sonnet-4-0, defersTools: false }
  claude-3-5-sonnet: { extends: claude-3-7-sonnet }
  claude-3-5-haiku:
    extends: claude-3-7-sonnet
    toolPreamble: { auto: 264, forced: 355 }
    cache: { automatic: false, least: 2048, step: 1, chargesWrites: true }
  claude-3-haiku: { extends: claude-3-5-haiku }
  claude-3-opus: { extends: claude-3-7-sonnet }

  # Claude, with the tokenizer used from 4.7
  claude-opus-4-7:
    extends: claude-opus-4-6
    tokenizer: claude-from-4.7
    framing: claude-4.7
    toolPreamble: { auto: 675, forced: 804 }
    image: { rule: fit, patch: 28, longEdge: 2576, mostTokens: 4784 }
    cache: { automatic: false, least: 2048, step: 1, chargesWrites: true }
    checkedAs: Claude 4.7 to 5
  claude-opus-4-8:
    extends: claude-opus-4-7
    framing: claude-4.8
    toolPreamble: { auto: 290, forced: 410 }
    cache: { automatic: false, least: 1024, step: 1, chargesWrites: true }
  claude-sonnet-5: { extends: claude-opus-4-8, thinksUnasked: true, toolPreamble: { auto: 354, forced: 474 } }
  claude-opus-5:
    extends: claude-opus-4-8
    thinksUnasked: true
    toolPreamble: { auto: 286, forced: 406 }
    cache: { automatic: false, least: 512, step: 1, chargesWrites: true }
  claude-fable-5: { extends: claude-opus-5, checkedAs: null }
  claude-fable-5-1: { extends: claude-fable-5, bindsThinking: true }
  claude-fable-5-2: { extends: claude-fable-5-1 }
  claude-mythos-preview: { extends: claude-opus-4-7, checkedAs: null }
  claude-mythos-5: { extends: claude-fable-5 }
  claude-mythos-5-1: { extends: claude-fable-5 }
  claude-mythos-5-2: { extends: claude-fable-5 }
  claude-opus-5-5: { extends: claude-opus-5, bindsThinking: true, checkedAs: null }
  claude-sonnet-5-5: { extends: claude-opus-5-5 }
  claude-haiku-5-5: { extends: claude-opus-5-5 }
  claude-opus-5-6: { extends: claude-opus-5-5 }
  claude-sonnet-5-6: { extends: claude-opus-5-5 }

  # GPT-4o and 4.1
  gpt-4o:
    provider: openai
    host: api
    api: responses
    tokenizer: o200k_base
    framing: gpt-4o
    toolFormat: typescript
    defersTools: false
    image: { rule: tiles, base: 85, tile: 170 }
    window: 128000
    cache: { automatic: true, least: 1024, step: 128, chargesWrites: false }
    checkedAs: GPT-4o and 4.1
  gpt-4o-2024-05-13: { extends: gpt-4o } # the one release with a price of its own
  chatgpt-4o-latest: { extends: gpt-4o }
  gpt-4o-mini: { extends: gpt-4o, image: { rule: tiles, base: 2833, tile: 5667 } }
  gpt-4.1: { extends: gpt-4o, window: 1000000 }
  gpt-4.1-mini:
    extends: gpt-4.1
    image:
      {
        rule: patches,
        longEdge: 2048,
        mostPatches: 6144,
        multiplier: 1.62,
        low: &full { longEdge: 2048, mostPatches: 6144 },
      }
  gpt-4.1-nano: { extends: gpt-4.1, image: { rule: patches, longEdge: 2048, mostPatches: 2500, multiplier: 2.46 } }
  gpt-4.5-preview: { extends: gpt-4o, checkedAs: null }

  # GPT-5 and later
  gpt-5:
    extends: gpt-4o
    host: codex
    framing: gpt-5
    image: { rule: tiles, base: 70, tile: 140 }
    window: 400000
    checkedAs: GPT-5.x
  gpt-5-mini: { extends: gpt-5, image: { rule: patches, longEdge: 2048, mostPatches: 2500, multiplier: 1.2 } }
  gpt-5-nano: { extends: gpt-5, image: { rule: patches, longEdge: 2048, mostPatches: 2500, multiplier: 1.5 } }
  gpt-5-pro: { extends: gpt-5 }
  gpt-5-codex: { extends: gpt-5 }
  gpt-5-chat-latest: { extends: gpt-5, window: 128000, checkedAs: null }
  gpt-5.1: { extends: gpt-5 }
  gpt-5.1-codex: { extends: gpt-5.1 }
  gpt-5.1-codex-max: { extends: gpt-5.1 }
  gpt-5.1-codex-mini: { extends: gpt-5-mini }
  gpt-5.1-chat-latest: { extends: gpt-5.1, window: 128000, checkedAs: null }
  gpt-5.2: { extends: gpt-5, image: { rule: patches, longEdge: 2048, mostPatches: 6144, multiplier: 1.2, low: *full } }
  gpt-5.2-pro: { extends: gpt-5.2 }
  gpt-5.2-codex: { extends: gpt-5.2 }
  gpt-5.2-chat-latest: { extends: gpt-5.2, window: 128000, checkedAs: null }
  gpt-5.3-codex: { extends: gpt-5.2 }
  gpt-5.3-chat-latest: { extends: gpt-5.2-chat-latest }
  gpt-5.4:
    extends: gpt-5.2
    defersTools: true
    image:
      {
        rule: patches,
        longEdge: 2048,
        mostPatches: 2500,
        multiplier: 1.2,
        low: *full,
        original: &large { longEdge: 6000, mostPatches: 10000 },
      }
    window: 1050000
  gpt-5.4-mini: { extends: gpt-5.4, window: 400000 }
  gpt-5.4-nano: { extends: gpt-5.4-mini }
  gpt-5.4-pro: { extends: gpt-5.4 }
  gpt-5.5:
    extends: gpt-5.4
    window: 1000000
    image: { rule: patches, longEdge: 2048, mostPatches: 2500, multiplier: 1.2, original: *large, auto: original }
  gpt-5.5-pro: { extends: gpt-5.5 }
  gpt-5.6-sol:
    extends: gpt-5.4
    aliases: [gpt-5.6]
    needsResponses: true
    image:
      {
        rule: patches,
        longEdge: 2048,
        mostPatches: 2500,
        multiplier: 1.2,
        original: &whole { longEdge: 65535 },
        auto: original,
      }
    cache: { automatic: true, least: 1024, step: 1, chargesWrites: true }
  gpt-5.6-terra: { extends: gpt-5.6-sol }
  gpt-5.6-luna: { extends: gpt-5.6-sol }
  gpt-6-sol: { extends: gpt-5.6-sol, checkedAs: null }
  gpt-6-luna: { extends: gpt-6-sol }
  gpt-6-astra:
    extends: gpt-6-sol
    image: { rule: patches, longEdge: 65535, mostPatches: 2500, multiplier: 1.2, original: *whole, auto: original }
  gpt-6.1-sol: { extends: gpt-6-sol }
  gpt-6.1-terra: { extends: gpt-6-sol }
  gpt-6.2-sol: { extends: gpt-6-sol }
  gpt-6.2-astra: { extends: gpt-6-astra }
  gpt-6.3-astra: { extends: gpt-6-astra }

  # The o-series
  o3:
    extends: gpt-5
    host: api
    image: { rule: tiles, base: 75, tile: 150 }
    window: 200000
    checkedAs: o-series
  o3-mini: { extends: o3 }
  o3-pro: { extends: o3 }
  o4-mini: { extends: o3, image: { rule: patches, longEdge: 2048, mostPatches: 2500, multiplier: 1.72 } }
  o1: { extends: o3 }
  o1-mini: { extends: o3, window: 128000 }

  # Gemini
  gemini-2.5-flash:
    provider: google
    host: api
    api: gemini
    tokenizer: gemini
    framing: gemini-2.5
    toolFormat: words
    defersTools: false
    image: { rule: crops, tile: 258 }
    window: 1048576
    cache: { automatic: true, least: 2048, step: 1, chargesWrites: false }
    checkedAs: Gemini
  gemini-2.5-flash-lite: { extends: gemini-2.5-flash }
  gemini-2.5-pro: { extends: gemini-2.5-flash, aliases: [gemini-2.5-pro-preview-03-25] }
  gemini-2.0-flash: { extends: gemini-2.5-flash, aliases: [gemini-2.0-flash-exp], framing: gemini-2.0 }
  gemini-3-flash-preview:
    extends: gemini-2.5-flash
    framing: gemini-3
    image: { rule: flat, tokens: 1120 }
    cache: { automatic: true, least: 1024, step: 1, chargesWrites: false }
  gemini-3-pro-preview:
    extends: gemini-3-flash-preview
    cache: { automatic: true, least: 4096, step: 1, chargesWrites: false }
  gemini-3.1-pro-preview: { extends: gemini-3-pro-preview }
  gemini-3.1-flash-lite: { extends: gemini-3-pro-preview }
  gemini-3.5-flash: { extends: gemini-3-pro-preview }
  gemini-3.5-flash-lite: { extends: gemini-3-pro-preview }
  gemini-3.6-flash: { extends: gemini-3-pro-preview }
  gemini-3.7-flash: { extends: gemini-3-pro-preview, checkedAs: null }
  gemini-3.8-flash: { extends: gemini-3.7-flash }
  gemini-4-argon: { extends: gemini-3.7-flash }
