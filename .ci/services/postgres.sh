# Serves a new Postgres cluster on loopback, until the shell that sources this ends.
# The tests find it through TOMPLUGIN_TEST_POSTGRES, and are skipped without it. Those that stop a
# server start their own, with the programs in TOMPLUGIN_TEST_POSTGRES_BIN.

start_postgres() {
    if ! compgen -G '/usr/lib/postgresql/*/bin/initdb' > /dev/null; then
        apt-get update -qq
        DEBIAN_FRONTEND=noninteractive apt-get install -y -qq postgresql > /dev/null
    fi
    local bin home port as=(env --chdir=/)
    bin=$(printf '%s\n' /usr/lib/postgresql/*/bin | sort --version-sort | tail -1)
    home=$(mktemp --directory /tmp/tomplugin-postgres-XXXXXX)
    port=$(python -c 'import socket; print(socket.create_server(("127.0.0.1", 0)).getsockname()[1])')
    if [ "$(id -u)" = 0 ]; then # Postgres does not run as root.
        chown postgres "$home"
        as+=(runuser -u postgres --)
    fi
    "${as[@]}" "$bin/initdb" -D "$home" -U postgres -A trust -E UTF8 --locale=C --no-sync > /dev/null
    "${as[@]}" "$bin/pg_ctl" start -D "$home" --silent --wait --log "$home/server.log" \
        -o "-h 127.0.0.1 -p $port -k ''"
    (tail --pid=$$ -f /dev/null; "${as[@]}" "$bin/pg_ctl" stop -D "$home" -m immediate; rm -r "$home") \
        > /dev/null 2>&1 &
    export TOMPLUGIN_TEST_POSTGRES="postgresql://postgres@127.0.0.1:$port/postgres"
    export TOMPLUGIN_TEST_POSTGRES_BIN="$bin"
}

start_postgres
