// What a project is called where several hosts share a database. Nothing here starts git.
import { join, resolve } from "node:path";
import { readText } from "../files/index.ts";
import { ownGitFolder } from "./identity.ts";

/**
 * What a project is called on every host: `$WATCHBILL_PROJECT`, git's `watchbill.project`, or its remote
 * (`origin`, else the first) as `host/owner/name`. Undefined if it has none of these.
 */
export function crossHostName(root: string, env: NodeJS.ProcessEnv = process.env): string | undefined {
  const { given, url } = namingOf(root, env);
  // To git, an address with no colon is a path, which starts from the checkout.
  return given || (url && httpsName(normalizeRemote(url.includes(":") ? url : resolve(root, url))));
}

/** The name that release 0.2 stored a project's queue under, which is nearly always its present one. */
export function formerCrossHostName(root: string): string | undefined {
  const { given, url } = namingOf(root, process.env);
  return given || (url && normalizeRemote(url));
}

function namingOf(root: string, env: NodeJS.ProcessEnv): { given?: string; url?: string } {
  const gitDir = ownGitFolder(root);
  const common = gitDir && resolve(gitDir, readText(join(gitDir, "commondir"))?.trim() ?? ".");
  const sections = ((common && readText(join(common, "config"))) ?? "").split(/^\s*\[/m);
  const setting = (section: RegExp, key: string): string | undefined =>
    sections
      .find((text) => section.test(text))
      ?.match(new RegExp(`^\\s*${key}\\s*=\\s*"?(.+?)"?\\s*$`, "im"))?.[1];
  const url = setting(/^remote "origin"\]/i, "url") ?? setting(/^remote "/i, "url");
  return { given: env.WATCHBILL_PROJECT?.trim() || setting(/^watchbill\]/i, "project"), url };
}

/** Services whose ssh address differs from their https one in more than its form, each with its https one. */
const SSH_ADDRESSES: readonly [RegExp, string][] = [
  [/^(?:alt)?ssh\.(github\.com|gitlab\.com|bitbucket\.org)\//, "$1/"],
  [/^ssh\.dev\.azure\.com\/v3\/([^/]+\/[^/]+)\//, "dev.azure.com/$1/_git/"],
];

function httpsName(name: string): string {
  return SSH_ADDRESSES.reduce((text, [ssh, https]) => text.replace(ssh, https), name);
}

/** One spelling for the ssh and https addresses of a repository, without any credentials or port. */
export function normalizeRemote(url: string): string {
  const [, host, path] =
    /^[a-z][a-z0-9+.-]*:\/\/(?:[^/]*@)?(\[[^\]]+\]|[^/:]*)(?::\d*)?(\/.*)$/i.exec(url) ??
    /^(?:[^/]*@)?([^/:]+):(.*)$/.exec(url) ??
    [];
  const address = host ? `${host}/${path}`.toLowerCase() : (path ?? url);
  return address.replace(/\/+/g, "/").replace(/\/?(\.git)?\/?$/, "");
}
