interface Request<Input, Output> {
  input: Input;
  resolve: (output: Output) => void;
  reject: (error: unknown) => void;
}

/** Merges the calls that are made in one turn of the event loop under one name. */
export class Batches {
  readonly #open = new Map<string, unknown>();

  /** Only the first caller's `run` is used. It gives an output for each input, in order. */
  add<Input, Output>(
    name: string,
    input: Input,
    run: (inputs: Input[]) => Promise<Output[]>,
  ): Promise<Output> {
    const waiting = this.#open.get(name) as Request<Input, Output>[] | undefined;
    const requests = waiting ?? [];
    if (waiting === undefined) {
      this.#open.set(name, requests);
      setImmediate(async () => {
        this.#open.delete(name);
        try {
          const outputs = await run(requests.map((request) => request.input));
          for (const [index, { resolve }] of requests.entries()) resolve(outputs[index] as Output);
        } catch (error) {
          for (const { reject } of requests) reject(error);
        }
      });
    }
    return new Promise((resolve, reject) => requests.push({ input, resolve, reject }));
  }
}
