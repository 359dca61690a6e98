#!/usr/bin/env bash
# Each helper of lib.sh fails its test, wherever it is called from.
# shellcheck source=lib.sh
source "$(dirname "$0")/lib.sh"

status_of() {
    local status=0
    printf 'source %q\nprintf "a,b\\n1,\\n" >t.csv\n%s\ntrue\n' "$root/bench/tests/cli/lib.sh" "$1" >inner.sh
    POOLBENCH_SKIP_NOTHING=1 bash "$PWD/inner.sh" "$poolbench" 2>/dev/null || status=$?
    echo "$status"
}

# shellcheck disable=SC2016 # these are the inner test's to expand
{
    equal "$(status_of 'equal "$(column t.csv b | sort)" ""')" 0
    equal "$(status_of 'equal "$(column t.csv missing | sort)" ""')" 1
    equal "$(status_of '(contains t.csv c) || true')" 1
    equal "$(status_of 'lacks absent.csv a')" 1
    equal "$(status_of 'expect 0 no-such-command')" 1
    equal "$(status_of 'need no-such-program')" 1
}
