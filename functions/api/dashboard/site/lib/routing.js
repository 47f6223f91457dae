// Finding the view for an address, among the routes of the dashboard or of the portal.

import { can, isOperator, managesAllAccounts, mayChangeEndpoints } from "./session.js";

/**
 * @typedef {object} Route
 * @property {string} path `*` stands for an id.
 * @property {string} title
 * @property {Access} access
 * @property {(id: string) => Child} view
 * @property {[group: string, symbol: import("../ui/icons.js").IconName]} [menu]
 */

/** @typedef {{ admits: () => boolean, needs: string }} Access */

/** @type {(...any: Api.Scope[]) => Access} */
export const scopes = (...any) => ({
  admits: () => can(...any),
  needs: `a key that has the scope ${any.join(" or ")}`,
});
export const OPERATOR = { admits: isOperator, needs: "the operator key" };
export const ALL_ACCOUNTS = { admits: managesAllAccounts, needs: "a key that manages all accounts" };
export const CHANGES_ENDPOINTS = { admits: mayChangeEndpoints, needs: "a key that may change endpoints" };

/** @type {Route[]} */
let routes = [];

/** @param {Route[]} table */
export function useRoutes(table) {
  routes = table;
}

export const menuRoutes = () => routes.filter((route) => route.menu && route.access.admits());

/** @type {(path: string) => { route: Route, id: string } | undefined} */
export function findRoute(path) {
  for (const route of routes) {
    const found = new RegExp(`^${route.path.replace("*", "([^/]+)")}$`).exec(path);
    try {
      if (found) return { route, id: decodeURIComponent(found[1] ?? "") };
    } catch {
      // A link that was cut off in the middle of an escape leads nowhere.
    }
  }
  return undefined;
}

/** @type {(path: string) => boolean} */
export const mayOpen = (path) => findRoute(path)?.route.access.admits() ?? false;
