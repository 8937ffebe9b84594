// A folder or the communities, as circles and as a list.

import { Failure, view } from './api.mjs';
import { note } from './dom.mjs';
import { drawOverview } from './drawings.mjs';
import { groupNamer, groupSize, toneOf } from './labels.mjs';
import { entry, listLengths, listLimit, section } from './lists.mjs';
import { folderTrail, groupHref, href } from './route.mjs';
import { emptyScreen, heading } from './screen.mjs';

/** @import { Route } from './route.mjs' */
/** @import { Screen } from './screen.mjs' */
/** @import { Overview } from './views.d.mts' */

/**
 * @param {Route} route
 * @param {string} repository
 * @returns {Promise<Screen>}
 */
export async function overviewScreen(route, repository) {
  const { path = '', by, community } = route;
  const title = community ?? (path || repository);
  const trail = community ? [{ name: 'communities', route: { by: 'community' } }, { name: community, route }] : folderTrail(path, by);
  const overview = await view('overview', { path, by, community, limit: listLimit() });
  if (overview instanceof Failure) return { ...emptyScreen(trail, title, overview.text), shouldRetry: overview.isTransient };
  if (!overview.total) {
    return emptyScreen(trail, title, path || community ? 'No indexed source files here.' : 'No source files yet. Add one and it appears.');
  }
  const about = `${describe(route)}, the largest first, and tests last.`;
  return {
    trail,
    head: { data: [title, about], build: () => [heading(title), note(about)] },
    body: { data: [overview, listLengths()], build: () => list(overview) },
    drawing: { place: href(route), parts: (room) => drawOverview(overview, room) },
  };
}

/** @param {Route} route */
function describe({ by, community }) {
  if (community) return 'The files of this community';
  return by === 'community' ? 'Groups of files that use each other, each named after its most central file' : 'Folders and files';
}

/** @param {Overview} overview */
function list(overview) {
  const nameOf = groupNamer(overview.nodes);
  const mostTokens = Math.max(1, ...overview.nodes.map(({ tokens }) => tokens));
  return section('Entries', overview, (group) => {
    const link = entry(groupHref(group), toneOf(group), nameOf(group), groupSize(group));
    link.style.setProperty('--share', String(group.tokens / mostTokens));
    return link;
  });
}
