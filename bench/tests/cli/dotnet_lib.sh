# shellcheck shell=bash
# Sourced by the tests that run .NET, in place of lib.sh. test_managed_files.sh takes the commands
# through recordings of such games under the sanitizers.
# shellcheck source=record_lib.sh
source "$(dirname "${BASH_SOURCE[0]}")/record_lib.sh"
only_in_plain_build
need dotnet
# shellcheck source=../data/csharp/tools.sh
source "$root/bench/tests/data/csharp/tools.sh"
[[ -f $(compiler) && -n $(dotnet_versions) ]] || need "the SDK of .NET 8 or later"
[[ -z ${POOLBENCH_SKIP_NOTHING:-} ]] || equal "$(dotnet_versions | grep -xE '8|10' | xargs)" "8 10"

compile_known() { compile Known "$root/bench/tests/data/csharp/Known.cs"; }
