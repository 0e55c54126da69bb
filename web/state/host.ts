// What a Lab needs of the document that it lives in.

/** Where the link to the runs on show is kept. */
export interface Address {
  /** The fragment, without its #. */
  read(): string;
  /** `sitting` is the id under which the runs are stored. */
  write(fragment: string, how: "push" | "replace", sitting?: string): void;
  listen(onChange: () => void): void;
  /** The id that was written with this entry of the history, if it has been visited before. */
  sitting?(): string | undefined;
}

export interface Host {
  /** Starts web/worker/worker.ts. It is called again after a crash. */
  spawn(): Worker;
  address: Address;
}
