import {
  type Claimant,
  confirmLease,
  describeHolder,
  identify,
  type Lease,
  RENEW_EVERY,
} from "@watchbill/lease-cli";
import { EXIT, messageOf, WatchbillError } from "@watchbill/shared/errors";
import type { Leases, Topic } from "@watchbill/storage";
import { warnOnce } from "./warn-once.ts";

/** The caller's lease, kept alive for as long as the watcher waits. */
export class KeptLease {
  readonly topic: Topic;
  readonly #me: Claimant;
  readonly #leases: Leases;
  readonly #loss = new AbortController();
  /** Aborts, with the error to end on, once the lease is gone or someone else's. */
  readonly lost: AbortSignal = this.#loss.signal;

  constructor(leases: Leases, name: string) {
    this.#leases = leases;
    this.#me = identify(name);
    this.topic = leases.topic(name);
  }

  async keep(): Promise<void> {
    setInterval(() => this.#renew(), RENEW_EVERY).unref();
    await this.#renew();
    this.lost.throwIfAborted();
  }

  /** For when the lease has changed. A heartbeat is a change too, so it must not always cause another. */
  async verify(): Promise<void> {
    await this.#renew(RENEW_EVERY);
    this.lost.throwIfAborted();
  }

  async #renew(after: number = 0): Promise<void> {
    try {
      const { result, lease } = await confirmLease(this.#leases, this.#me, after);
      if (result !== "applied") this.#loss.abort(leaseLost(this.#me, lease));
    } catch (error) {
      // A fault is no sign of a rival, and stopping would leave the queue unwatched.
      warnOnce(`cannot renew the lease ${this.#me.name}; still watching: ${messageOf(error)}`);
    }
  }
}

function leaseLost({ name, slug }: Claimant, lease: Lease | undefined): WatchbillError {
  const holder = lease === undefined ? "nobody" : describeHolder(lease);
  return new WatchbillError("lease_lost", `the lease ${name} is held by ${holder}, not by ${slug}`, {
    exitCode: EXIT.held,
    hint: "Run `lease-cli lease-claim` again, and follow its decision.",
  });
}
