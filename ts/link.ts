// The state that the shim's parts share.
import type { Session } from "../index.d.ts";

export interface Link {
  /** Absent before `session_start` and after `session_shutdown`. */
  session?: Session | undefined;
  /** Where each running call shows its progress, by call id. */
  readonly progress: Map<string, (text: string) => void>;
}

/** Runs a wait of the addon's that Esc ends. */
export async function abortable<T>(session: Session, id: string, signal: AbortSignal | undefined, work: () => Promise<T>): Promise<T> {
  const cancel = (): void => session.cancel(id);
  if (signal?.aborted) cancel();
  signal?.addEventListener("abort", cancel);
  try {
    return await work();
  } finally {
    signal?.removeEventListener("abort", cancel);
  }
}
