"""Reads the model and its usage off an OpenAI or Anthropic response, and nothing that was said."""

from collections.abc import Mapping, Sequence
from typing import Any

TOKENS = ("input_tokens", "output_tokens", "cached_input_tokens")


def facts_of(response: object) -> dict[str, Any]:
    """Empty for anything else. Tokens are as reported: Anthropic leaves cached ones out of the input."""
    usage, sort = _member(response, "usage"), _member(response, "object") or _member(response, "type")
    if sort in ("chat.completion", "chat.completion.chunk"):
        provider, names = (
            "openai",
            ("prompt_tokens", "completion_tokens", "prompt_tokens_details.cached_tokens"),
        )
    elif sort == "response":
        provider, names = "openai", ("input_tokens", "output_tokens", "input_tokens_details.cached_tokens")
    elif sort == "message":
        provider, names = "anthropic", ("input_tokens", "output_tokens", "cache_read_input_tokens")
    else:
        return {}
    counts = zip(TOKENS, (_member(usage, name) for name in names), strict=True)
    model = _member(response, "model")
    return {
        "provider": provider,
        "model": model if isinstance(model, str) else None,
        **{name: count if type(count) is int else None for name, count in counts},
    }


def combined(responses: Sequence[Mapping[str, Any]]) -> dict[str, Any]:
    """The last one's model, and each count of tokens that every one of them reported."""
    if not responses:
        return {}
    counts = {name: [response[name] for response in responses] for name in TOKENS}
    return {**responses[-1], **{name: None if None in each else sum(each) for name, each in counts.items()}}


def _member(value: object, path: str) -> Any:
    for name in path.split("."):
        value = value.get(name) if isinstance(value, Mapping) else getattr(value, name, None)
    return value
