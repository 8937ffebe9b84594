// The shapes of the server's views, as crates/engine/src/views writes them.

export interface Summary {
  name: string | null;
  revision: number;
  files: number | null;
  tokens_sent: number | null;
  tokens_saved: number | null;
}

export interface Progress {
  done: number;
  total: number;
}

/** The start of a list. */
export interface List<Entry> {
  total: number;
  nodes: Entry[];
}

/** A symbol or a file. */
export interface Definition {
  id: string;
  title: string;
  kind: string;
  path: string;
  line: number;
  end_line: number;
  is_test: boolean;
}

export type Tie = 'sure' | 'dispatch' | 'rule' | 'possible';

export interface Site {
  symbol: Definition;
  path: string;
  line: number;
  tie: Tie;
  through: string | null;
  text: string | null;
}

export interface Group {
  id: string;
  kind: 'folder' | 'file' | 'community';
  files: number;
  tokens: number;
  is_test: boolean;
  users: number;
}

export interface Overview extends List<Group> {
  links: { from: string; to: string; sites: number }[];
}

export interface Candidate extends Definition {
  shape: string;
}

export interface Card {
  signature: string;
  doc: string;
  written_summary: string | null;
  guards: string[];
  effects: string[];
}

export interface Whereabouts {
  symbol: Candidate | null;
  card: Card | null;
  file: { path: string; problem: string | null; ids: string[] } | null;
  candidates: Candidate[];
  folder: string;
}

export interface Neighbour {
  symbol: Definition;
  sites: number;
  edge: string;
  tie: Tie;
  line: number | null;
}

export interface Neighbourhood {
  symbol: Definition;
  members: Definition[];
  dependents: List<Neighbour>;
  dependencies: List<Neighbour>;
  possible: List<Neighbour>;
  remainder: { imports: number; left_out: number; mentions: number; has_caveats: boolean };
}

export interface Part {
  text: string;
  to?: string;
}

export interface Source {
  first: number;
  last: number;
  lines: { number: number; parts: Part[]; also: Part[] }[];
}

export interface Tests {
  reaching: List<Definition>;
  guessed: List<Definition>;
  commands: string[];
}

export interface Blast {
  uses: List<Site>;
  uses_in_tests: List<Site>;
  possible: List<Site>;
  unlikely: List<Site>;
  imports: List<Site>;
  docs: List<Site>;
  mentions: List<Site>;
  derived: List<Definition>;
  further: List<Definition>;
  routes: List<Definition>;
  tests: Tests;
  caveats: string[];
}

export interface Hit {
  symbol: Definition;
  line: number | null;
}

export interface Search {
  hits: Hit[];
  has_more: boolean;
  is_near_miss: boolean;
}

export interface Routes {
  routes: List<{ symbol: Definition; handler: Definition | null }>;
  unknown: number;
}

export interface BrokenLine {
  cause: string;
  subject: string;
  site: Site;
}

export interface ChangedSymbol {
  symbol: Definition;
  exists: boolean;
  kind: string;
  was: string | null;
  line: number | null;
  added: number;
  removed: number;
  lines: { number: number | null; text: string }[];
  users: List<Site> | null;
  possible_users: number;
}

export interface Change {
  between: string;
  broken: List<BrokenLine>;
  possibly_broken: List<BrokenLine>;
  old_names: List<BrokenLine>;
  changes: List<ChangedSymbol>;
  tests: Tests;
  caveats: string[];
}

/** By the name in their address. */
export interface Views {
  summary: Summary;
  progress: Progress;
  overview: Overview;
  symbol: Whereabouts;
  neighbourhood: Neighbourhood;
  source: Source;
  blast: Blast;
  search: Search;
  routes: Routes;
  change: Change;
}
