// The evening to play, which `generator.py` gives as the process's argument.

/**
 * @type {{ url: string, paths: string[], hostCookies: Record<string, string>, guests: number,
 *   phones: number, beginsAt: number, joinMs: number, patienceMs: number, lengthMs: number,
 *   linesPerSecond: number, isOverload: boolean, pathPatterns: [string, string][],
 *   messagePattern: string, skills: import("./habits.js").Skills }}
 */
export const plan = JSON.parse(process.argv[2]);

const PATH_PATTERNS = plan.pathPatterns.map(([pattern, name]) => ({
  pattern: new RegExp(pattern),
  name,
}));
const MESSAGE_PATTERN = new RegExp(plan.messagePattern);

/** The twin of `request_kind` in `traffic.py`. @type {(method: string, path: string) => string} */
export function requestKind(method, path) {
  let kind = path;
  for (const { pattern, name } of PATH_PATTERNS) kind = kind.replace(pattern, name);
  return `${method} ${kind}`;
}

/** The twin of `message_kind`. @type {(direction: string, text: string) => string} */
export function messageKind(direction, text) {
  return `${direction} ${MESSAGE_PATTERN.exec(text)?.[1] ?? "text"}`;
}
