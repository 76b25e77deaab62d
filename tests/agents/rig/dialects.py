"""One model turn as server-sent events, in each of the four APIs that the agents speak."""

import itertools
import json
import time

_ids = itertools.count(time.time_ns() // 1000)  # Unique across resumed sessions.


def dialect_for(path):
    endings = {
        "/v1/messages": messages,
        "/v1/responses": responses,
        "/v1/chat/completions": chat_completions,
        ":streamGenerateContent": gemini,
    }
    return next((dialect for ending, dialect in endings.items() if path.endswith(ending)), None)


def calls_a_tool(steps):
    return any("tool" in step for step in steps)


def _named(kind, **fields):
    return f"event: {kind}\n" + _data({"type": kind, **fields})


def _data(value):
    return f"data: {json.dumps(value)}\n\n"


def messages(steps, model):
    usage = {"input_tokens": steps[0]["tokens"], "output_tokens": 1}
    head = {"id": f"msg_{next(_ids)}", "type": "message", "role": "assistant", "model": model}
    yield _named("message_start", message={**head, "content": [], "usage": usage})
    for index, step in enumerate(steps):
        if "tool" in step:
            block = {"type": "tool_use", "id": f"toolu_{next(_ids)}", "name": step["tool"], "input": {}}
            delta = {"type": "input_json_delta", "partial_json": json.dumps(step["input"])}
        else:
            block, delta = {"type": "text", "text": ""}, {"type": "text_delta", "text": step["text"]}
        yield _named("content_block_start", index=index, content_block=block)
        yield _named("content_block_delta", index=index, delta=delta)
        yield _named("content_block_stop", index=index)
    reason = "tool_use" if calls_a_tool(steps) else "end_turn"
    yield _named("message_delta", delta={"stop_reason": reason}, usage=usage)
    yield _named("message_stop")


def responses(steps, model):
    head = {"id": f"resp_{next(_ids)}", "model": model}
    yield _named("response.created", response=head)
    for index, step in enumerate(steps):
        yield _named("response.output_item.done", output_index=index, item=_response_item(step))
    used = steps[0]["tokens"]
    usage = {"input_tokens": used, "output_tokens": 1, "total_tokens": used + 1}
    yield _named("response.completed", response={**head, "usage": usage})


def _response_item(step):
    if "tool" not in step:
        content = [{"type": "output_text", "text": step["text"]}]
        return {"type": "message", "id": f"msg_{next(_ids)}", "role": "assistant", "content": content}
    namespace, _, name = step["tool"].rpartition(".")
    item = {"call_id": f"call_{next(_ids)}", "name": name, **({"namespace": namespace} if namespace else {})}
    if isinstance(step["input"], str):
        return {**item, "type": "custom_tool_call", "input": step["input"]}
    return {**item, "type": "function_call", "arguments": json.dumps(step["input"])}


def chat_completions(steps, model):
    head = {"id": f"chat_{next(_ids)}", "object": "chat.completion.chunk", "created": 0, "model": model}
    indexes = itertools.count()
    for step in steps:
        if "tool" in step:
            function = {"name": step["tool"], "arguments": json.dumps(step["input"])}
            made = {"index": next(indexes), "id": f"call_{next(_ids)}", "type": "function"}
            delta = {"role": "assistant", "tool_calls": [{**made, "function": function}]}
        else:
            delta = {"role": "assistant", "content": step["text"]}
        yield _data({**head, "choices": [{"index": 0, "delta": delta, "finish_reason": None}]})
    used = steps[0]["tokens"]
    usage = {"prompt_tokens": used, "completion_tokens": 1, "total_tokens": used + 1}
    reason = "tool_calls" if calls_a_tool(steps) else "stop"
    yield _data({**head, "choices": [{"index": 0, "delta": {}, "finish_reason": reason}], "usage": usage})
    yield "data: [DONE]\n\n"


def gemini(steps, model):
    parts = [
        {"functionCall": {"name": step["tool"], "args": step["input"]}}
        if "tool" in step
        else {"text": step["text"]}
        for step in steps
    ]
    used = steps[0]["tokens"]
    usage = {"promptTokenCount": used, "candidatesTokenCount": 1, "totalTokenCount": used + 1}
    candidate = {"index": 0, "content": {"role": "model", "parts": parts}, "finishReason": "STOP"}
    yield _data({"candidates": [candidate], "usageMetadata": usage})
