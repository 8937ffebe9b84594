// The application's routes, each with its handler.

import { Failure, view } from './api.mjs';
import { fieldForm, h, note } from './dom.mjs';
import { drawColumns } from './drawings.mjs';
import { counted } from './labels.mjs';
import { listLengths, listLimit, section } from './lists.mjs';
import { href, sourceHref } from './route.mjs';
import { emptyScreen, heading } from './screen.mjs';

/** @import { Route } from './route.mjs' */
/** @import { Screen } from './screen.mjs' */
/** @import { Routes } from './views.d.mts' */

/**
 * @param {Route} route
 * @returns {Promise<Screen>}
 */
export async function routesScreen(route) {
  const { query = '' } = route;
  const trail = [{ name: 'routes', route: { view: 'routes' } }];
  const answer = await view('routes', { query, limit: listLimit() });
  if (answer instanceof Failure) return { ...emptyScreen(trail, 'Routes', answer.text), shouldRetry: answer.isTransient };
  const { routes, unknown } = answer;
  const filter = () =>
    fieldForm({ label: 'Filter the routes', value: query, placeholder: 'GET /users', action: 'Filter' }, (typed) => {
      location.hash = href({ view: 'routes', query: typed });
    });
  const remarks = unknown ? [`Not listed: ${counted(unknown, 'route')} whose path is made at run time.`] : [];
  const none = query ? 'No route matches.' : 'No routes were found. They are read from the web frameworks that the manual lists.';
  const arrows = routes.nodes.flatMap(({ symbol, handler }) => (handler ? [{ from: { symbol }, to: { symbol: handler } }] : []));
  return {
    trail,
    head: { data: [query, remarks], build: () => [heading('Routes'), ...remarks.map(note), filter()] },
    body: { data: [routes, listLengths()], build: () => section('Routes', routes, routeRow) },
    message: routes.total ? '' : none,
    drawing: { place: href(route), parts: (room) => drawColumns(['Routes', 'Handlers'], arrows, room) },
  };
}

/** @param {Routes['routes']['nodes'][number]} route */
function routeRow({ symbol, handler }) {
  const row = h('div', { class: 'pair' }, h('a', { href: sourceHref(symbol.id) }, symbol.title));
  if (handler) row.append(h('a', { class: 'handler', href: sourceHref(handler.id) }, handler.title));
  return row;
}
