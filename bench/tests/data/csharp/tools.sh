# shellcheck shell=bash
# For the tests and the benchmark of C# games, with `dotnet` on the PATH. These call the SDK's
# compiler itself, which takes a second where `dotnet build` takes five.
export DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE=1 DOTNET_NOLOGO=1
export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 SDL_VIDEODRIVER=dummy
DOTNET_ROOT=$(dirname "$(realpath "$(command -v dotnet)")")
export DOTNET_ROOT

# The major versions of the installed runtimes from 8 on, oldest first.
dotnet_versions() {
    dotnet --list-runtimes | awk '$1 == "Microsoft.NETCore.App" && $2 + 0 >= 8 { print int($2) }' | sort -nu
}

runtime_folder() { printf '%s\n' "$DOTNET_ROOT/shared/Microsoft.NETCore.App/$1".* | tail -n 1; }
compiler() { printf '%s\n' "$DOTNET_ROOT"/sdk/*/Roslyn/bincore/csc.dll | sort -V | tail -n 1; }

# The compiler's options for a program that runs on any of them, one a line.
compiler_options() {
    local folder name
    folder=$(runtime_folder "$(dotnet_versions | head -n 1)")
    printf '%s\n' -nologo -optimize -unsafe -deterministic -warnaserror
    for name in Private.CoreLib Runtime Console Collections Memory Runtime.InteropServices; do
        echo "-r:$folder/System.$name.dll"
    done
}

# compile NAME ARGUMENT...: makes NAME.dll, which runs on the newest runtime.
compile() {
    local options
    mapfile -t options < <(compiler_options)
    dotnet "$(compiler)" "${options[@]}" "-out:$1.dll" "${@:2}"
    run_on "$1" "$(dotnet_versions | tail -n 1)"
}

# run_on NAME VERSION
run_on() {
    printf '{"runtimeOptions": {"framework": {"name": "Microsoft.NETCore.App", "version": "%s.0.0"}}}\n' \
        "$2" >"$1.runtimeconfig.json"
}
