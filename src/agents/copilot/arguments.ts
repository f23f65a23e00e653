import { flagTable, named } from '../flags.ts';
import { commandLine } from '../grammar.ts';

/** From `copilot --help`. */
export const FLAGS = flagTable({
  none: `-v --version --fleet --trust-folder -s --silent --disable-client-telemetry --enable-memory --continue
    --allow-all-tools --allow-all-paths --disallow-temp-dir --banner --screen-reader --plain-diff --share-gist
    --disable-builtin-mcps --enable-all-github-mcp-tools --allow-all-mcp-server-instructions --allow-all-urls
    --allow-all --yolo --autopilot --plan --experimental --acp --remote --remote-export --assisted-approval
    --no-custom-instructions --no-auto-update --no-ask-user --no-color --no-experimental --no-bash-env --no-mouse
    --no-remote --no-remote-export --no-eager-powershell-resolution -h --help`,
  one: `-i --interactive -p --prompt --model --reasoning-effort --context --auto-tier --agent -n --name --session-id -C
    --log-dir --extension-sdk-path --log-level --stream --output-format --add-dir --attachment --disable-mcp-server
    --add-github-mcp-toolset --add-github-mcp-tool --plugin-dir --additional-mcp-config --mcp-github-auth --mode
    --max-autopilot-continues --environment-host --environment-compute-id --dynamic-retrieval --enable-mcp-server
    --max-ai-credits --usage-output-file`,
  optional: '-r --resume --connect --share --bash-env --mouse',
  many: '--allow-tool --deny-tool --available-tools --excluded-tools --secret-env-vars --allow-url --deny-url',
});

export const { parse, bypasses, flagsFor } = commandLine({
  flags: FLAGS,
  commands: `app login help init config update version workflow sessions memories plugin mcp skill instruction lsp
    sandbox completion`,
  headless: '-p --prompt --acp --environment-host --connect -v --version -h --help',
  once: '-i --interactive --fleet --attachment -r --resume --continue -n --name --session-id -C',
  isBypass: named('--yolo --allow-all --allow-all-tools --allow-all-paths --allow-all-urls'),
  isSecret: ({ name, values }) => name === '--additional-mcp-config' && !values[0]?.startsWith('@'),
});
