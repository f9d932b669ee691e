# shellcheck shell=bash
# Two hosts on this machine: network namespaces joined by a veth pair.

LOCAL=assay-local-$$
REMOTE=assay-remote-$$
LOCAL_ADDRESS=192.0.2.1
REMOTE_ADDRESS=192.0.2.2

remove_hosts() {
    for host in "$LOCAL" "$REMOTE"; do
        ip netns pids "$host" | xargs -r kill -KILL
        ip netns delete "$host"
    done 2>/dev/null
}

# create_hosts [OPTION OF unshare FOR THE REMOTE HOST]...
create_hosts() {
    need_mpi
    need_command ip
    unshare --uts "$@" true || skip "namespaces cannot be created here"
    ip netns add "$LOCAL" || skip "network namespaces cannot be created here"
    trap 'remove_hosts || true' EXIT
    ip netns add "$REMOTE"
    ip -n "$LOCAL" link add veth0 type veth peer name veth0 netns "$REMOTE" || skip "no veth devices"
    ip -n "$LOCAL" address add "$LOCAL_ADDRESS/24" dev veth0
    ip -n "$REMOTE" address add "$REMOTE_ADDRESS/24" dev veth0
    for host in "$LOCAL" "$REMOTE"; do
        ip -n "$host" link set lo up
        ip -n "$host" link set veth0 up
    done
    cat >remote-shell <<END
#!/bin/sh
shift
exec ip netns exec $REMOTE unshare --uts $* sh -c "hostname remote; \$*"
END
    chmod +x remote-shell
}
