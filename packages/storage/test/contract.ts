import { sandbox } from "@watchbill/testkit";
import { describe } from "vitest";
import { documentContract } from "./contract-documents.ts";
import { leaseContract } from "./contract-leases.ts";
import { queueContract } from "./contract-queues.ts";

/** What every back end must do. `open` gives an empty storage for a sandbox whose project is a repository. */
export function storageContract(name, open) {
  const setUp = async () => {
    const box = sandbox();
    box.repository();
    const storage = await open(box);
    return { box, storage, queue: await storage.queues.locate({ projectRoot: box.project }) };
  };
  describe(`${name}: queues`, () => queueContract(setUp));
  describe(`${name}: documents`, () => documentContract(setUp));
  describe(`${name}: leases`, () => leaseContract(setUp));
}
