# Serves Chroma on loopback, until the shell that sources this ends. The server comes with the
# chromadb package. The tests find it through TOMPLUGIN_TEST_CHROMA, and are skipped without it.

start_chroma() {
    local home port server
    home=$(mktemp --directory)
    port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    ANONYMIZED_TELEMETRY=False chroma run --path "$home/data" --host 127.0.0.1 --port "$port" \
        > "$home/server.log" 2>&1 &
    server=$!
    (tail --pid=$$ -f /dev/null; kill "$server"; rm -r "$home") > /dev/null 2>&1 &
    for _ in $(seq 600); do
        if (: < "/dev/tcp/127.0.0.1/$port") 2> /dev/null; then
            export TOMPLUGIN_TEST_CHROMA="http://127.0.0.1:$port"
            return
        fi
        sleep 0.2
    done
    tail -20 "$home/server.log" >&2
    return 1
}

start_chroma
