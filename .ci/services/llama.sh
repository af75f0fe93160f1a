# Serves a small chat model with llama.cpp on loopback, until the shell that sources this ends.
# tests/models/test_llama.py finds it through TOMPLUGIN_TEST_LLAMA, and is skipped without it.

start_llama() {
    local home="${TOMPLUGIN_LLAMA_HOME:-$PWD/.venv/llama}" converter=../shared/tools/to_gguf.py
    if [ ! -f "$converter" ] || ! command -v micromamba > /dev/null; then
        echo "Not starting llama.cpp: it needs micromamba and $converter." >&2
        return
    fi
    mkdir -p "$home"
    if [ ! -x "$home/env/bin/llama-server" ]; then
        micromamba create --yes --quiet --prefix "$home/env" -c conda-forge 'llama.cpp=*=cpu*'
    fi
    if [ ! -f "$home/model.gguf" ]; then
        pip install --quiet --no-deps --upgrade --target "$home/python" gguf > "$home/pip.log" 2>&1
        python - "$home/weights" <<'PYTHON'
import sys

from huggingface_hub import snapshot_download

files = ["config.json", "tokenizer.json", "tokenizer_config.json", "model.safetensors"]
snapshot_download("HuggingFaceTB/SmolLM2-135M-Instruct", local_dir=sys.argv[1], allow_patterns=files)
PYTHON
        PYTHONPATH="$home/python" python "$converter" "$home/weights" "$home/draft.gguf"
        mv "$home/draft.gguf" "$home/model.gguf"
    fi

    local port server
    port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    "$home/env/bin/llama-server" -m "$home/model.gguf" --host 127.0.0.1 --port "$port" \
        -c 8192 -np 1 -t 1 --jinja --offline > "$home/server.log" 2>&1 &
    server=$!
    (tail --pid=$$ -f /dev/null; kill "$server") > /dev/null 2>&1 &
    for _ in $(seq 120); do
        if python -c 'import sys, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(sys.argv[1])' \
            "http://127.0.0.1:$port/health" 2> /dev/null; then
            export TOMPLUGIN_TEST_LLAMA="http://127.0.0.1:$port/v1"
            return
        fi
        sleep 1
    done
    tail -20 "$home/server.log" >&2
    return 1
}

start_llama
