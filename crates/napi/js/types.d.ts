export type Level = 'card' | 'skeleton' | 'annotated' | 'source';

/** Something that a reply shows or names. */
export interface Item {
  /** `path#Outer.inner`, or the path of a file. */
  id: string;
  path: string;
  line: number;
  end_line: number;
  level: Level;
}

export interface Reply {
  /** What an agent would read. */
  text: string;
  /** The length of `text` in cl100k_base. */
  tokens: number;
}

export interface SessionReply extends Reply {
  /** Pass it to the next call, and what this reply sent is not sent again. */
  session_id: string;
  /** Best first. */
  items: Item[];
  already_in_context: Item[];
}

export interface RenameReply extends SessionReply {
  /** The path of the patch, from the root. A rename that is refused has none. */
  patch?: string;
}

export interface RootArgs {
  /** A worktree of the repository, or a folder listed under `roots` in contextsliver.json. */
  root?: string;
}

export interface SessionArgs extends RootArgs {
  session_id?: string;
  /** The most tokens that the reply may take; 100 or more. */
  budget?: number;
  /** Send everything, even what the session holds. */
  fresh?: boolean;
  /** Where to go on in a list that was cut. */
  offset?: number;
  /** Why source is needed, where `require_reason` is set. */
  reason?: string;
}

/** Each tool's arguments. A target is a name, `Class.method`, an id, a path, `path:line` or `path:from-to`. */
export interface ToolArgs {
  cs_task: SessionArgs & {
    task: string;
    targets?: string[];
    strategy?: 'Balanced' | 'GreedyByScore' | 'ValueOptimized';
    include_structure?: boolean;
  };
  cs_grep: SessionArgs & {
    /** Regular expressions with ripgrep's syntax and smart case. A line may match any of them. */
    pattern: string | string[];
    /** Folders, files or globs. One that starts with `!` excludes. */
    path?: string | string[];
    word?: boolean;
    tests?: 'include' | 'skip' | 'only';
    show?: 'lines' | 'symbols' | 'files';
    /** How many lines to show before and after each hit. */
    context?: number;
  };
  cs_read: SessionArgs & { targets: string[]; level?: Level; if_none_match?: string };
  cs_get_context: SessionArgs & { symbol_name: string };
  cs_blast_radius: SessionArgs & {
    symbol_name: string;
    max_depth?: number;
    direction?: 'both' | 'dependents' | 'dependencies';
    to?: string;
  };
  cs_search_symbols: SessionArgs & { query: string; limit?: number; kind?: string; path?: string };
  cs_map: SessionArgs & { path?: string; query?: string; show?: 'tree' | 'routes' | 'unused' | 'cycles' };
  cs_delta: SessionArgs & { base?: string; head?: string };
  cs_rename: SessionArgs & { symbol_name: string; to: string };
  cs_memory: SessionArgs & { action: 'add' | 'list' | 'forget'; text?: string; targets?: string[]; id?: number };
  cs_index_status: RootArgs;
  cs_index_repo: RootArgs & { force?: boolean };
}

export type ToolReply<Tool extends keyof ToolArgs> = Tool extends `cs_index_${string}`
  ? Reply
  : Tool extends 'cs_rename'
    ? RenameReply
    : SessionReply;

/** What a failed call rejects with. A miss or an ambiguous name is an ordinary reply. */
export interface SliverError extends Error {
  code: 'NOT_FOUND' | 'IO' | 'DENIED' | 'UNEXPECTED' | 'USAGE';
}

export interface Index {
  /** The real path of the repository. */
  readonly root: string;
  call<Tool extends keyof ToolArgs>(tool: Tool, args?: ToolArgs[Tool]): Promise<ToolReply<Tool>>;
  task(args: ToolArgs['cs_task']): Promise<SessionReply>;
  grep(args: ToolArgs['cs_grep']): Promise<SessionReply>;
  read(args: ToolArgs['cs_read']): Promise<SessionReply>;
  getContext(args: ToolArgs['cs_get_context']): Promise<SessionReply>;
  blastRadius(args: ToolArgs['cs_blast_radius']): Promise<SessionReply>;
  searchSymbols(args: ToolArgs['cs_search_symbols']): Promise<SessionReply>;
  map(args?: ToolArgs['cs_map']): Promise<SessionReply>;
  delta(args?: ToolArgs['cs_delta']): Promise<SessionReply>;
  rename(args: ToolArgs['cs_rename']): Promise<RenameReply>;
  memory(args: ToolArgs['cs_memory']): Promise<SessionReply>;
  indexStatus(args?: ToolArgs['cs_index_status']): Promise<Reply>;
  indexRepo(args?: ToolArgs['cs_index_repo']): Promise<Reply>;
  /** Waits for the calls made so far, then lets go of the databases and the watcher. */
  close(): Promise<void>;
}

export interface OpenOptions {
  /** Whether to watch for changes, which makes later calls on a large tree faster. Default: true. */
  watch?: boolean;
  /** Your own settings file, in place of the one in your config folder. It must lie outside the root. */
  settings?: string | URL;
}

/** Opens a repository. Without `root`: the nearest folder with `.sliver/` or `.git`, else the current one. */
export function openIndex(root?: string | URL, options?: OpenOptions): Promise<Index>;
