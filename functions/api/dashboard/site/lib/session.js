// Who is signed in, and what they may do.

/** This file is at `ROOT/dashboard/DIGEST/lib/`, whatever prefix the service is under. */
export const API_ROOT = new URL("../../..", import.meta.url).href.replace(/\/$/, "");

export const session = {
  /** @type {string | null} */
  key: null,
  /** @type {Api.Me | null} */
  me: null,
  /** The account that the viewer has switched to. It is empty for the key's own. */
  account: "",
  movableClock: false,
  /** Whether this is the page for customers, who know nothing of jobs, accounts or policies. */
  isPortal: false,
};

/** @param {"refused" | "left" | "elsewhere"} cause The service refused the key, or the viewer signed out here or in another tab. */
export function endSession(cause) {
  Object.assign(session, { key: null, me: null, account: "", movableClock: false });
  dispatchEvent(new CustomEvent("sessionended", { detail: cause }));
}

/**
 * Whether the key has any one of these scopes.
 * @type {(...scopes: Api.Scope[]) => boolean}
 */
export const can = (...scopes) => scopes.some((scope) => session.me?.scopes.includes(scope));

/** Whether the key may change endpoints and resend to them, which a read-only portal session may not. */
export const mayChangeEndpoints = () => can("endpoints") && !session.me?.readOnly;

export const isOperator = () => Boolean(session.me?.operator);

export const maySwitchAccount = () => isOperator() || Boolean(session.me?.allAccounts);

/** Whether the key may manage what all accounts share: their list, and the event types. */
export const managesAllAccounts = () => maySwitchAccount() && can("manage");

export const accountId = () => session.account || (session.me?.accountId ?? "");
