// npm runs this to pack the package, and to install it from a git URL, both of which need a build. It also runs it
// after installing this folder's own dependencies, which does not.

import { realpathSync } from "node:fs";
import { root, run, toStderr } from "./shell.mjs";

const { npm_command: command = "", npm_config_local_prefix: project = root } = process.env;
const isDependency = realpathSync(project) !== realpathSync(root);

if (isDependency || ["pack", "publish"].includes(command)) run("npm", ["run", "build"], toStderr);
