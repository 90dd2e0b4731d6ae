/** The classes of error that a program may want to tell apart. */
export type ErrorKind =
  /** A value is malformed or out of its range. */
  | "invalid"
  /** A point lies outside the map. */
  | "off_map"
  /** A point lies where the unit cannot stand. */
  | "blocked"
  /** The input is past a documented limit. */
  | "too_large"
  /** A handle names something that has been removed, or an object has been disposed of. */
  | "stale"
  /** A file is damaged, missing or of no known format. */
  | "unreadable";

/** What bad input throws. A goal that is out of reach is no error: it gives a partial path. */
export class WayfareError extends Error {
  override readonly name = "WayfareError";

  constructor(
    readonly kind: ErrorKind,
    message: string,
  ) {
    super(message);
  }
}
