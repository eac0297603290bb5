// A player's preferences, kept in this browser. Where storage is blocked they last for the page.

/**
 * @template T
 * @param {string} name
 * @param {T} fallback
 * @returns {T}
 */
export function loadSetting(name, fallback) {
  try {
    const value = JSON.parse(localStorage.getItem(`fliperama.${name}`) ?? "null");
    return value !== null && typeof value === typeof fallback ? value : fallback;
  } catch {
    return fallback;
  }
}

/** @type {(name: string, value: unknown) => void} */
export function saveSetting(name, value) {
  try {
    localStorage.setItem(`fliperama.${name}`, JSON.stringify(value));
  } catch {}
}
