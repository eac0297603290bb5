// Declares a chart's note, as `contracts/charts.py` does for Python. Types only.

/** @typedef {[ms: number, lane: number]} Note */

export {};
