#!/usr/bin/env bash
# Usage: setup-dotnet.sh FOLDER
# Installs the .NET 10 SDK and the .NET 8 runtime from conda-forge, for the tests of C# games.
# FOLDER/sdk/lib/dotnet then belongs on the PATH.
set -euo pipefail
folder=$(realpath -m "$1")
runtimes=lib/dotnet/shared/Microsoft.NETCore.App
[[ ! -e $folder/complete ]] || exit 0
command -v micromamba >/dev/null || { echo "setup: installing .NET needs micromamba" >&2 && exit 1; }

rm -rf "$folder/sdk" "$folder/8"
micromamba create --yes --quiet --prefix "$folder/sdk" --channel conda-forge dotnet-sdk=10
micromamba create --yes --quiet --prefix "$folder/8" --channel conda-forge dotnet-runtime=8
cp -R "$folder/8/$runtimes/." "$folder/sdk/$runtimes"
touch "$folder/complete"
