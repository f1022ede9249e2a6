// The marks by which our CLI knows that OpenClaw started it. Where no caller comes with them, it takes its user for a stranger.

/**
 * Marks all that the Gateway starts from now on, in every runtime.
 * @param {NodeJS.ProcessEnv} env
 */
export function markGateway(env) {
  env.GANGLION_GATEWAY = "1";
}

/**
 * For our host, whose jobs and checks are the owner's own.
 * @param {NodeJS.ProcessEnv} env
 */
export function withoutMarks(env) {
  return { ...env, GANGLION_GATEWAY: undefined, OPENCLAW_CLI: undefined };
}

/**
 * For `openclaw ganglion`. OpenClaw marks itself at a terminal too, so only the Gateway's mark counts there.
 * @param {NodeJS.ProcessEnv} env
 */
export function asLaunched(env) {
  return { ...env, OPENCLAW_CLI: undefined };
}
