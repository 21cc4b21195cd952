// Where people keep keys that no agent or check needs.
import { join, resolve } from "node:path";
import type { Environment } from "@dogged/core";

const IN_HOME = [
  ...[".ssh", ".gnupg", ".password-store", ".local/share/keyrings", "Library/Keychains", ".vault-token", ".pgpass"],
  ...[".aws", ".azure", ".kube", ".oci", ".aliyun", ".boto", ".s3cfg", ".gsutil", ".docker/config.json", ".fly"],
  ...[".terraform.d/credentials.tfrc.json", ".terraformrc", ".pulumi/credentials.json", ".wrangler", ".databrickscfg"],
  ...[".git-credentials", ".git-credential-cache", ".netrc", ".tea", ".pypirc", ".gem/credentials"],
  ...[".cargo/credentials", ".cargo/credentials.toml", ".cache/huggingface/token", ".local/state/dogged"],
  ...[".bash_history", ".zsh_history", ".mozilla", "Library/Application Support/Google/Chrome"],
];
const IN_CONFIG = [
  ...["gh", "hub", "glab-cli", "tea", "git/credentials", "gcloud", "doctl", "hcloud", "op", "sops", "rclone"],
  ...[".wrangler", "containers/auth.json", "temporalio", "google-chrome", "chromium", "dogged/service.env"],
];
/** Each moves one of the above. */
const MOVED_BY = [
  ...[
    "AWS_SHARED_CREDENTIALS_FILE",
    "AWS_CONFIG_FILE",
    "AWS_WEB_IDENTITY_TOKEN_FILE",
    "GOOGLE_APPLICATION_CREDENTIALS",
  ],
  ...["CLOUDSDK_CONFIG", "AZURE_CONFIG_DIR", "KUBECONFIG", "GH_CONFIG_DIR", "GLAB_CONFIG_DIR", "GNUPGHOME", "NETRC"],
];

/** Absolute paths, of which many do not exist. `homes` are those that the user's programs may go by. */
export function keyPaths(env: Environment, homes: readonly string[]): string[] {
  const configs = [...homes.map((home) => join(home, ".config")), env.XDG_CONFIG_HOME || []].flat();
  const moved = MOVED_BY.flatMap((name) => env[name]?.split(":") ?? []);
  return [
    ...homes.flatMap((home) => IN_HOME.map((path) => join(home, path))),
    ...configs.flatMap((folder) => IN_CONFIG.map((path) => resolve(folder, path))),
    ...moved.filter((path) => path.startsWith("/") && !path.startsWith("/dev/")),
    ...["/run/secrets", "/var/run/secrets"],
  ];
}

/** For files that tools must read, and that may hold a token: a pattern whose group is what to replace. */
export const IN_GIT_CONFIG = String.raw`(?:https?://(?=[^\s/@]{0,200}:|[\w-]{20})|[Ee]xtra[Hh]eader *= *"?|password=|\btoken *= *)((?<=//)[^\s/@]{1,500}(?=@)|(?<!//)[^\r\n"; ][^\r\n";]{0,2000})`;
export const IN_NPMRC = String.raw`(?:^|\n)([^\n=]{0,300}_(?:authToken|auth|password) *=[^\r\n]*)`;
