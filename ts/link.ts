// The state that the shim's parts share.
import type { Session } from "../index.d.ts";

export interface Link {
  /** Absent before `session_start` and after `session_shutdown`. */
  session?: Session | undefined;
  /** Where each running call shows its progress, by call id. */
  readonly progress: Map<string, (text: string) => void>;
}

let lastId = 0;

/** Runs a wait of the addon's that Esc ends. Each has its own id, so that a late Esc cannot end the next. */
export async function abortable<T>(session: Session, signal: AbortSignal | undefined, work: (id: string) => Promise<T>): Promise<T> {
  const id = String(++lastId);
  const cancel = (): void => session.cancel(id);
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return await work(id);
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
