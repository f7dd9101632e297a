#!/usr/bin/env bash
# Puts the schema of SARIF 2.1.0 where the tests look for it. It comes from Microsoft's package on npm.
set -euo pipefail
mkdir -p "$(dirname "$0")/../.envs"
cd "$(dirname "$0")/../.envs"

archive=$(npm pack --silent @microsoft/jest-sarif@1.0.0-beta.0)
tar -xzOf "$archive" --wildcards 'package/lib/schemas/sarif-2.1.0*.json' > sarif-2.1.0.json
rm "$archive"
