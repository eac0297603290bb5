// Collects the simulated players' latencies and counts between two reports.

import { performance } from "node:perf_hooks";

export class Tally {
  /** @type {number[]} */ acksMs = [];
  /** @type {number[]} */ relaysMs = [];
  /** @type {number[]} */ watchedMs = [];
  /** @type {number[]} */ pagesMs = [];
  inputs = 0;
  /** The places that a pointer was read at, less those that were sent. */
  thinned = 0;
  returns = 0;
  points = 0;
  faults = 0;
  refused = 0;
  #since = performance.eventLoopUtilization();

  summary() {
    const { inputs, thinned, returns, points, faults, refused } = this;
    return {
      inputs,
      thinned,
      returns,
      points,
      faults,
      refused,
      pages: this.pagesMs.length,
      ack_p50_ms: percentile(this.acksMs, 0.5),
      ack_p99_ms: percentile(this.acksMs, 0.99),
      relay_p50_ms: percentile(this.relaysMs, 0.5),
      relay_p99_ms: percentile(this.relaysMs, 0.99),
      spectator_p99_ms: percentile(this.watchedMs, 0.99),
      page_p99_ms: percentile(this.pagesMs, 0.99),
      load_busy: performance.eventLoopUtilization(this.#since).utilization,
    };
  }
}

export const crowd = { tally: new Tally() };

/** The inputs that have been sent, and not yet acknowledged or relayed. */
export class PendingInputs {
  /** @type {number[]} */ #values = [];
  /** @type {number[]} */ #sentAt = [];

  /** @param {number} value */
  add(value) {
    this.#values.push(value);
    this.#sentAt.push(performance.now());
  }

  /**
   * Records the wait of this input, and of all those sent before it.
   * @type {(value: number, waitsMs: number[]) => void}
   */
  answer(value, waitsMs) {
    const count = this.#values.indexOf(value) + 1;
    this.#values.splice(0, count);
    for (const at of this.#sentAt.splice(0, count)) waitsMs.push(performance.now() - at);
  }

  /**
   * Counts the waits of unanswered inputs too, so that a server gains nothing by never answering.
   * @param {number[]} waitsMs
   */
  countOverdue(waitsMs) {
    const ages = this.#sentAt.map((at) => performance.now() - at);
    waitsMs.push(...ages.filter((ms) => ms > 100));
  }
}

/** @type {(values: number[], share: number) => number} */
function percentile(values, share) {
  return Float64Array.from(values).sort()[Math.floor(values.length * share)] ?? 0;
}
