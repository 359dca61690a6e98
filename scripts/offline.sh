# shellcheck shell=bash
# Source this first in a script that runs real games. It starts the script again, as the same user, on a
# network that has only the loopback address. Where the system allows no such network, the script ends.
if [[ ${OFFLINE_PID:-} != "$$" ]]; then
    isolate=(unshare --net)
    ((EUID == 0)) || isolate+=(--map-current-user --keep-caps)
    # shellcheck disable=SC2016
    OFFLINE_PID=$$ exec "${isolate[@]}" sh -c 'PATH=$PATH:/usr/sbin:/sbin ip link set lo up && exec "$@"' offline \
        setpriv --inh-caps=-all --ambient-caps=-all "$BASH" "$0" "$@"
fi
