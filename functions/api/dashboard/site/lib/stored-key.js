// Where the dashboard keeps the key: in this tab, or in this browser if its owner asks.

import { API_ROOT, endSession, session } from "./session.js";

const KEY = `ringback key for ${API_ROOT}`;
/**
 * One tab cannot remove another's key. So each sign-out leaves a new mark in the browser, and a tab's key counts only
 * while the mark is the one that it saw when it signed in. That also reaches a tab that was asleep.
 */
const SIGN_OUT_MARK = `ringback sign-out for ${API_ROOT}`;

const currentMark = () => localStorage.getItem(SIGN_OUT_MARK) ?? "";

export function storedKey() {
  if ((sessionStorage.getItem(SIGN_OUT_MARK) ?? "") !== currentMark()) sessionStorage.removeItem(KEY);
  return sessionStorage.getItem(KEY) ?? localStorage.getItem(KEY);
}

/** @type {(key: string, remember: boolean) => void} */
export function keepKey(key, remember) {
  session.key = key;
  sessionStorage.setItem(SIGN_OUT_MARK, currentMark());
  (remember ? localStorage : sessionStorage).setItem(KEY, key);
}

export function forgetKey() {
  sessionStorage.removeItem(KEY);
  localStorage.removeItem(KEY);
}

export function signOutEverywhere() {
  localStorage.setItem(SIGN_OUT_MARK, String(Math.random()));
  endSession("left");
}

let markSeen = currentMark();
function followOtherTabs() {
  const signedOutElsewhere = markSeen !== currentMark();
  markSeen = currentMark();
  if (signedOutElsewhere && session.key) endSession("elsewhere");
}
for (const event of ["storage", "pageshow", "visibilitychange", "sessionended"])
  addEventListener(event, followOtherTabs);
