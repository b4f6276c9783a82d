"""A stand-in for a language model. It follows a script, and speaks the four agents' streaming APIs."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

FINISH = None  # A step of a script: answer with plain text, which ends the agent's turn.
TEXT = "Finished."


class Call(NamedTuple):
    """A step of a script: call one of the agent's tools."""

    tool: str
    arguments: dict | str  # A string for a tool that takes free text.


def anthropic_stream(call, call_id):
    usage = {"input_tokens": 1, "output_tokens": 1}
    if call:
        block = {"type": "tool_use", "id": call_id, "name": call.tool, "input": {}}
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call.arguments)}
        stop_reason = "tool_use"
    else:
        block = {"type": "text", "text": ""}
        delta = {"type": "text_delta", "text": TEXT}
        stop_reason = "end_turn"
    message = {"id": f"msg_{call_id}", "type": "message", "role": "assistant", "model": "stand-in", "content": []}
    return [
        {"type": "message_start", "message": message | {"usage": usage}},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": stop_reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses_stream(call, call_id):
    if not call:
        item = {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": TEXT}]}
    elif isinstance(call.arguments, str):
        item = {"type": "custom_tool_call", "call_id": call_id, "name": call.tool, "input": call.arguments}
    else:
        item = {"type": "function_call", "call_id": call_id, "name": call.tool, "arguments": json.dumps(call.arguments)}
    return [
        {"type": "response.created", "response": {"id": call_id}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": {"id": call_id}},
    ]


def gemini_stream(call, _call_id):
    part = {"text": TEXT}
    if call:
        part = {"functionCall": {"name": call.tool, "args": call.arguments}}
    return [{"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}]


def chat_stream(call, call_id):
    delta = {"role": "assistant", "content": TEXT}
    finish_reason = "stop"
    if call:
        function = {"name": call.tool, "arguments": json.dumps(call.arguments)}
        tool_call = {"index": 0, "id": call_id, "type": "function", "function": function}
        delta = {"role": "assistant", "tool_calls": [tool_call]}
        finish_reason = "tool_calls"
    chunk = {"id": call_id, "object": "chat.completion.chunk", "created": 1, "model": "stand-in"}
    return [
        chunk | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]},
        chunk | {"choices": [{"index": 0, "delta": {}, "finish_reason": finish_reason}]},
    ]


# By how the request's path ends.
STREAMS = {
    "/v1/messages": anthropic_stream,
    "/v1/responses": responses_stream,
    ":streamGenerateContent": gemini_stream,
    "/v1/chat/completions": chat_stream,
}


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"])).decode()
        path = self.path.partition("?")[0]
        for ending, stream in STREAMS.items():
            if path.endswith(ending):
                self.send_stream(stream, body)
                return
        self.send_error(404)

    def send_stream(self, stream, body):
        call = self.server.next_step(body)
        self.send_response(200)
        self.send_header("Content-Type", "text/event-stream")
        self.end_headers()
        for event in stream(call, f"call_{len(self.server.requests)}"):
            if "type" in event:
                self.wfile.write(f"event: {event['type']}\n".encode())
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
        if stream is chat_stream:
            self.wfile.write(b"data: [DONE]\n\n")

    def log_message(self, *_):
        pass


class ModelServer(ThreadingHTTPServer):
    """Serves on loopback inside a `with` block. `requests` holds all that the model was shown, step by step."""

    def __init__(self, script):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.requests = []
        self._steps = iter(script)

    def __enter__(self):
        threading.Thread(target=self.serve_forever, daemon=True).start()
        return self

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def next_step(self, body):
        # A request with no tools is a side job, such as a title for the session.
        if not json.loads(body).get("tools"):
            return FINISH
        self.requests.append(body)
        return next(self._steps, FINISH)
