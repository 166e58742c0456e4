# Prices that genai-prices lacks, in dollars per million tokens. docs/billing.md explains the fields.
# `read` is the day on which a stored copy of the source was read. `reseller` names a list that is not the vendor's.
# The resellers' lists are as @earendil-works/pi-ai 1.11.0 read them.
format: 1
models:
  gpt-6.3-astra:
    price: { input: 8, output: 40, cacheRead: 0.4, cacheWrite: 10 }
    source: https://developers.openai.com/api/docs/models/gpt-6.3-astra
    read: 2026-12-31
    tier:
      price: &astraTier { above: 272000, input: 16, output: 60, cacheRead: 0.8, cacheWrite: 20 }
      source: https://openrouter.ai/api/v1/models
      read: 2026-12-21
      reseller: OpenRouter
  gpt-6.2-astra:
    price: { input: 8, output: 40, cacheRead: 0.4, cacheWrite: 10, tier: *astraTier }
    source: https://developers.openai.com/api/docs/pricing
    read: 2026-12-31
  gpt-6.2-sol:
    price:
      input: 2
      output: 10
      cacheRead: 0.1
      cacheWrite: 2.5
      tier: { above: 272000, input: 4, output: 15, cacheRead: 0.2, cacheWrite: 5 }
    source: https://developers.openai.com/api/docs/models/gpt-6.2-sol
    read: 2026-12-31
  gpt-6.1-terra:
    price:
      input: 1
      output: 5
      cacheRead: 0.05
      cacheWrite: 1.25
      tier: { above: 272000, input: 2, output: 7.5, cacheRead: 0.1, cacheWrite: 2.5 }
    source: https://developers.openai.com/api/docs/models/gpt-6.1-terra
    read: 2026-12-31
  claude-fable-5-2: &fable
    price: { input: 8, output: 40, cacheRead: 0.2, cacheWrite: 10, cacheWrite1h: 16 }
    source: &anthropic https://platform.claude.com/docs/en/about-claude/pricing
    read: 2026-12-31
  claude-mythos-5-2: *fable
  claude-mythos-5-1:
    price: { input: 10, output: 50, cacheRead: 0.25, cacheWrite: 12.5, cacheWrite1h: 20 }
    source: *anthropic
    read: 2026-12-31
  claude-mythos-5:
    price: { input: 10, output: 50, cacheRead: 1, cacheWrite: 12.5, cacheWrite1h: 20 }
    source: *anthropic
    read: 2026-12-31
  # Anthropic's pages for these two give input and output, and its rule of twice the input for a write of an hour.
  # Only resellers list the price of a cache read, which is most of an agent's bill.
  claude-opus-5-6:
    price: { input: 4, output: 20, cacheRead: 0.2, cacheWrite: 5, cacheWrite1h: 8 }
    source: https://openrouter.ai/api/v1/models
    read: 2026-12-21
    reseller: OpenRouter
  claude-sonnet-5-6:
    price: { input: 2, output: 10, cacheRead: 0.1, cacheWrite: 2.5, cacheWrite1h: 4 }
    source: https://openrouter.ai/api/v1/models
    read: 2026-12-21
    reseller: OpenRouter

# A way to be served that multiplies every rate of these models.
services:
  - names: [fast]
    times: 2
    models: [claude-opus-4-8, claude-opus-5, claude-opus-5-5, claude-fable-5-2, claude-mythos-5-2]
    source: &fastMode https://platform.claude.com/docs/en/build-with-claude/fast-mode
    read: 2026-12-31
  - { names: [fast], times: 6, models: [claude-opus-4-6, claude-opus-4-7], source: *fastMode, read: 2026-12-31 }
  - names: [batch]
    times: 0.5
    models: [claude-fable-5-2, claude-mythos-5, claude-mythos-5-1, claude-mythos-5-2]
    source: *anthropic
    read: 2026-12-31
  - names: [fast, priority]
    times: 2
    models: [gpt-6.2-sol]
    source: https://developers.openai.com/api/docs/models/gpt-6.2-sol
    read: 2026-12-31
  - names: [fast, priority]
    times: 2
    models: [gpt-6.3-astra, gpt-6.2-astra, gpt-6.1-terra]
    source: https://ai-gateway.vercel.sh/v1/models
    read: 2026-12-21
    reseller: Vercel
  - names: [flex, batch]
    times: 0.5
    models: [gpt-6.1-terra]
    source: https://developers.openai.com/api/docs/models/gpt-6.1-terra
    read: 2026-12-31

# A request that is kept in one region, by a regional endpoint or by `inference_geo`.
regions:
  anthropic:
    times: 1.1
    except: [claude-3-, claude-sonnet-4-0, claude-opus-4-0, claude-opus-4-1] # the starts of ids
    source: *anthropic
    read: 2026-12-31
